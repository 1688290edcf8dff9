# Model-written, and not checked by a native speaker. See en.yaml.
prompt: Que choisiriez-vous ?
step: Question {number} sur {count}
tie: Je n’ai pas de préférence
none: Aucune de ces options
why: Pourquoi ? Indiquez ce qui a compté pour vous.
compare_two: Pour chaque caractéristique prise à part, que préférez-vous ?
compare_several: Pour chaque caractéristique prise à part, que préférez-vous ?
optional: Facultatif
either: Peu importe
any: Peu importe
value_true: oui
value_false: non
value_none: aucun
continue: Continuer
finish: Terminer

welcome: Avant de commencer
start: Commencer
agree: J’accepte
decline: Je refuse
declined: Vous ne participez pas, et aucune réponse n’est enregistrée. Vous pouvez fermer cette page.
facts: À propos de vous
no_answer: Je préfère ne pas répondre
statement: Comment avez-vous fait vos choix ?
statement_hint: Dites ce qui a le plus compté pour vous, et ce qui n’a pas compté.
last_steps: Presque terminé
ratings: Comment cela s’est-il passé ?
scale: 1 = pas du tout d’accord, 7 = tout à fait d’accord
challenge: Il était difficile de choisir entre les options.
accuracy: Mes réponses ont bien montré quelle option je trouvais la meilleure.
ease: Dire ce que j’aime m’a demandé peu d’efforts.
frustration: Répondre à ces questions était agaçant.
thanks: Merci !
saved: Vos réponses sont enregistrées.
close: Vous pouvez fermer cette page.
code: "Votre code de fin d’étude :"
return: Retourner valider l’étude
preview: Ceci est un aperçu. Rien n’est enregistré.

required: Veuillez répondre à cette question.
out_of_range: Veuillez saisir un nombre entre {low} et {high}.
not_a_number: Veuillez saisir un nombre.
sending: Enregistrement de votre réponse…
unreachable: L’étude est inaccessible pour le moment. Rien de ce que vous avez saisi n’est perdu. Réessayez dans un instant.
failed: Une erreur s’est produite. Réessayez, et prévenez l’équipe de recherche si elle persiste.
superseded: Une réponse à cette question était déjà enregistrée. Elle est conservée, et la nouvelle ne l’a pas été.
cannot_open: Impossible d’ouvrir cette étude
unknown: Vérifiez que le lien est complet, ou demandez-en un nouveau.
revoked: L’équipe de recherche a retiré ce lien. Contactez-la si vous pensez qu’il s’agit d’une erreur.
no_id: Il manque votre identifiant de participant dans ce lien. Ouvrez-le depuis le site du panel.
full: Il n’y a plus de place dans cette étude.
closed: Cette étude est fermée.
lapsed: Votre absence a été trop longue, et il n’y a plus de place dans l’étude.
elsewhere: Cette étude a été commencée avec votre identifiant dans un autre navigateur. Continuez-y, ou demandez à l’équipe de recherche de libérer votre place.
