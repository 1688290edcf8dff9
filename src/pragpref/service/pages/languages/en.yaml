# Every word of the participant's page. To change a text or add a language, put a file like this
# one, named for the language's tag, in the folder of `pragpref serve --languages`.
prompt: Which would you choose?
step: Question {number} of {count}
tie: I like them equally
none: None of these
why: Why? Name what mattered to you.
compare_two: Taking each feature alone, which is better?
compare_several: Taking each feature alone, which is best?
optional: Optional
either: Either
any: Any
value_true: "yes"
value_false: "no"
value_none: none
continue: Continue
finish: Finish

welcome: Before you start
start: Start
agree: I agree
decline: I do not agree
declined: You are not taking part, and no answers are stored. You can close this page.
facts: About you
no_answer: Prefer not to say
statement: How did you decide?
statement_hint: Say what mattered most to you, and what didn't matter.
last_steps: Almost done
ratings: How did that go?
scale: 1 is strongly disagree, 7 is strongly agree
challenge: It was hard to decide between the options.
accuracy: My answers got across which option I thought best.
ease: Saying what I like took little effort.
frustration: Answering these questions got on my nerves.
thanks: Thank you!
saved: Your answers are saved.
close: You can close this page.
code: "Your completion code:"
return: Return to complete the study
preview: This is a preview. Nothing is saved.

required: Please answer this.
out_of_range: Please give a number from {low} to {high}.
not_a_number: Please give a number.
sending: Saving your answer…
unreachable: "The study can't be reached. Nothing you entered is lost: try again in a moment."
failed: Something went wrong. Try again, and tell the researcher if it goes on.
superseded: An earlier answer to that question was already saved. It stands, and this one was not saved.
cannot_open: This study can't be opened
unknown: Check that you have the whole link, or ask for a new one.
revoked: The researcher has withdrawn this link. Ask them if you think that is a mistake.
no_id: This link lacks your participant id. Open it from the panel's site.
full: This study is full.
closed: This study is closed.
lapsed: You were away for too long, and the study has filled up since.
elsewhere: This study was started with your id in another browser. Go on there, or ask the researcher to release your place.

# The schema's own words in this language: names of features and facts, values and units.
terms: {}
