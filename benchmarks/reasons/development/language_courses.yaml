schema:
  name: language courses
  features:
    - {name: tuition, type: number, description: what the course costs}
    - {name: speaking, type: number, description: time spent in conversation}
    - {name: native_teacher, type: boolean, description: the tutor grew up with the language}
    - {name: online, type: boolean, description: taught over the internet}
    - {name: certificate, type: boolean, description: ends in a recognised qualification}
    - {name: pace, type: number, description: how intensive it is}
    - {name: homework, type: number, description: study expected between lessons}
reasons:
  I'm between jobs: tuition-
  It's a steal: tuition-
  I can't drop a grand on this: tuition-
  I can read fine but freeze when I talk: speaking+
  I want to chat with my in-laws: speaking+
  Less grammar drills and more dialogue: speaking+
  I want an authentic accent: native_teacher+
  She's from Madrid: native_teacher+
  Only a local knows the slang: native_teacher+
  I can join in my pyjamas: online+
  I live miles from any town: online+
  I need to be in a real classroom: online-
  I need proof for my visa: certificate+
  It goes on my CV: certificate+
  Employers want a diploma: certificate+
  I move there in six weeks: pace+
  I'm a slow learner: pace-
  Throw me in at the deep end: pace+
  I have no time in the evenings: homework-
  I never do the assignments: homework-
  I like exercises to take away: homework+
  From my sofa, with an official exam at the end: online+ certificate+
  Lots of talking with a real Parisian: speaking+ native_teacher+
  Gentle speed and easy on the wallet: pace- tuition-
  I've always liked Italy: ""
  It starts in March: ""
  Seems decent: ""
