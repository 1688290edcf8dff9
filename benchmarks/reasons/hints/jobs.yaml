schema:
  name: jobs
  features:
    - {name: salary, type: number, description: yearly pay before tax}
    - {name: remote, type: boolean, description: can be done from home}
    - {name: hours, type: number, description: time spent working each week}
    - {name: vacation, type: number, description: days of paid leave a year}
    - {name: health_insurance, type: boolean, description: the employer covers medical bills}
    - {name: growth, type: number, description: chances of promotion and learning}
    - {name: security, type: number, description: how unlikely it is that the job disappears}
    - {name: travel, type: number, description: how often business trips are required}
reasons:
  I have a mortgage and student loans to clear: salary+
  Twenty grand more is hard to turn down: salary+
  I want to finally make six figures: salary+
  I can't live on what the other one offers: salary+
  The bigger paycheck wins: salary+
  I never want to set foot in an office again: remote+
  I could do it in my pyjamas from the kitchen table: remote+
  We're moving to the countryside and all I'll have is a laptop and wifi: remote+
  I get lonely unless I'm in a room with colleagues: remote-
  No cubicle and no commute: remote+
  I burned out doing late nights and weekends: hours-
  I want to be done by three to pick up the kids: hours-
  No more endless overtime: hours-
  I'd like to have my evenings back: hours-
  Part time suits me at this age: hours-
  I like to take the whole of August off: vacation+
  I need enough time off to visit my parents in India every year: vacation+
  Two weeks of holiday is a joke: vacation+
  I live for long breaks at the beach: vacation+
  Their PTO policy is generous: vacation+
  I'm diabetic and insulin is expensive: health_insurance+
  My son sees a specialist every month: health_insurance+
  I have knee surgery coming up: health_insurance+
  Dental and prescriptions are included: health_insurance+
  One night in hospital would bankrupt us otherwise: health_insurance+
  I want to be a manager in five years: growth+
  The other one is a dead end: growth+
  They have great mentors and I'd pick up new skills: growth+
  There is a real ladder to climb: growth+
  I've been stuck at the same level for too long: growth+
  I've been laid off twice and can't go through that again: security+
  That startup could fold by Christmas: security+
  It's a permanent government post: security+
  I want something steady that will survive a recession: security+
  Nobody there has ever been made redundant: security+
  I'm sick of airports and hotels: travel-
  I'm terrified of flying: travel-
  I'd love to see the world on the company's dime: travel+
  Living out of a suitcase is not for me: travel-
  With a newborn I can't be on the road visiting clients: travel-
  More money, and I can stay in my own living room: salary+ remote+
  It's stable and they'd take care of my asthma medication: security+ health_insurance+
  I'd move up quickly and get to fly to conferences abroad: growth+ travel+
  Strictly nine to five, plus long summer holidays: hours- vacation+
  I need a better income. I also need to see a doctor regularly.: salary+ health_insurance+
  No layoffs, good training, and a fat bonus: security+ growth+ salary+
  I can log in from anywhere and there's no overtime: remote+ hours-
  I want a career path but I won't spend my life on planes: growth+ travel-
  Lots of days off and a contract that won't be cancelled: vacation+ security+
  Shorter shifts for better wages: hours- salary+
  My wife is pregnant so we need the maternity care, and I want to telecommute: health_insurance+ remote+
  I'd earn a lot and still get a sabbatical: salary+ vacation+
  I don't care about the money as long as I keep developing: salary0 growth+
  I'm already on my husband's plan, I just want to avoid being fired: health_insurance0 security+
  It just felt right: ""
  A friend of mine recommended them: ""
  I couldn't really tell them apart: ""
  Their logo is nice: ""
  I went with the first one I read: ""
  No particular reason: ""
