# Model-written, and not checked by a native speaker. See en.yaml.
prompt: Was würden Sie wählen?
step: Frage {number} von {count}
tie: Ich finde sie gleich gut
none: Nichts davon
why: Warum? Nennen Sie, was Ihnen wichtig war.
compare_two: Was ist bei jedem einzelnen Merkmal besser?
compare_several: Was ist bei jedem einzelnen Merkmal am besten?
optional: Freiwillig
either: Egal
any: Egal
value_true: ja
value_false: nein
value_none: keine Angabe
continue: Weiter
finish: Abschließen

welcome: Bevor Sie beginnen
start: Beginnen
agree: Ich stimme zu
decline: Ich stimme nicht zu
declined: Sie nehmen nicht teil, und es werden keine Antworten gespeichert. Sie können diese Seite schließen.
facts: Angaben zu Ihrer Person
no_answer: Keine Angabe
statement: Wie haben Sie sich entschieden?
statement_hint: Beschreiben Sie, was Ihnen am wichtigsten war und was keine Rolle spielte.
last_steps: Fast geschafft
ratings: Wie war die Befragung für Sie?
scale: 1 = stimme überhaupt nicht zu, 7 = stimme voll zu
challenge: Es war schwer, mich zwischen den Optionen zu entscheiden.
accuracy: Meine Antworten haben deutlich gemacht, welche Option ich am besten fand.
ease: Es kostete wenig Mühe zu sagen, was mir gefällt.
frustration: Die Fragen zu beantworten ging mir auf die Nerven.
thanks: Vielen Dank!
saved: Ihre Antworten sind gespeichert.
close: Sie können diese Seite schließen.
code: "Ihr Abschlusscode:"
return: Zurück, um die Studie abzuschließen
preview: Dies ist eine Vorschau. Es wird nichts gespeichert.

required: Bitte beantworten Sie diese Frage.
out_of_range: Bitte geben Sie eine Zahl von {low} bis {high} ein.
not_a_number: Bitte geben Sie eine Zahl ein.
sending: Ihre Antwort wird gespeichert …
unreachable: Die Studie ist gerade nicht erreichbar. Ihre Eingaben bleiben erhalten. Bitte versuchen Sie es gleich noch einmal.
failed: Etwas ist schiefgegangen. Bitte versuchen Sie es noch einmal, und wenden Sie sich sonst an die Studienleitung.
superseded: Zu dieser Frage war bereits eine Antwort gespeichert. Sie bleibt gültig, die neue wurde nicht gespeichert.
cannot_open: Diese Studie lässt sich nicht öffnen
unknown: Bitte prüfen Sie, ob der Link vollständig ist, oder bitten Sie um einen neuen.
revoked: Die Studienleitung hat diesen Link zurückgezogen. Fragen Sie dort nach, wenn Sie das für einen Irrtum halten.
no_id: In diesem Link fehlt Ihre Teilnahme-ID. Bitte öffnen Sie ihn über die Seite des Panels.
full: Alle Plätze in dieser Studie sind vergeben.
closed: Diese Studie ist geschlossen.
lapsed: Sie waren zu lange inaktiv, und inzwischen sind alle Plätze vergeben.
elsewhere: Diese Studie wurde mit Ihrer ID in einem anderen Browser begonnen. Machen Sie dort weiter, oder bitten Sie die Studienleitung, Ihren Platz freizugeben.
