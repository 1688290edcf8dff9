schema:
  name: primary schools
  features:
    - {name: class_size, type: number, description: pupils per teacher}
    - {name: results, type: number, description: scores in national exams}
    - {name: distance, type: number, description: how far from our house}
    - {name: after_care, type: boolean, description: supervises children after lessons end}
    - {name: sports, type: number, description: quality of playing fields and teams}
    - {name: special_needs, type: boolean, description: support for learning difficulties}
    - {name: fees, type: number, description: cost per term}
reasons:
  My son gets lost in a crowd: class_size-
  She needs individual attention: class_size-
  Thirty five kids in one room is too many: class_size-
  They top the league tables: results+
  I want her pushed academically: results+
  Most leavers get into the grammar: results+
  We could walk there in five minutes: distance-
  I can't face an hour's drive each morning: distance-
  It's at the end of our road: distance-
  We both work until six: after_care+
  Nobody can do a three o'clock pickup: after_care+
  I'm never out of the office in time: after_care+
  He lives for football: sports+
  She has energy to burn and loves athletics: sports+
  They have a proper running track: sports+
  Our daughter is dyslexic: special_needs+
  He was diagnosed with autism last year: special_needs+
  She has ADHD: special_needs+
  We can't stretch to private money: fees-
  We're on one income now: fees-
  It's free: fees-
  Close by, and they keep the kids until I finish work: distance- after_care+
  Great grades without the huge bill: results+ fees-
  He struggles with reading and needs a small group: special_needs+ class_size-
  Rugby isn't important to us, academics are: sports0 results+
  The head seemed pleasant: ""
  We visited on a Tuesday: ""
  Hard to say, both fine: ""
