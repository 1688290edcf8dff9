# Model-written, and not checked by a native speaker. See en.yaml.
prompt: ¿Cuál elegiría?
step: Pregunta {number} de {count}
tie: Me gustan por igual
none: Ninguna de estas
why: ¿Por qué? Indique qué fue importante para usted.
compare_two: En cada característica por separado, ¿cuál es mejor?
compare_several: En cada característica por separado, ¿cuál es la mejor?
optional: Opcional
either: Da igual
any: Da igual
value_true: sí
value_false: "no"
value_none: ninguno
continue: Continuar
finish: Finalizar

welcome: Antes de empezar
start: Empezar
agree: Acepto
decline: No acepto
declined: Usted no participa y no se guarda ninguna respuesta. Puede cerrar esta página.
facts: Sobre usted
no_answer: Prefiero no decirlo
statement: ¿Cómo tomó sus decisiones?
statement_hint: Cuente qué fue lo más importante para usted y qué no le importó.
last_steps: Ya casi está
ratings: ¿Qué tal le ha ido?
scale: 1 es totalmente en desacuerdo y 7, totalmente de acuerdo
challenge: Me costó decidir entre las opciones.
accuracy: Mis respuestas reflejaron qué opción me parecía mejor.
ease: Decir lo que me gusta me costó poco esfuerzo.
frustration: Responder a estas preguntas me resultó irritante.
thanks: ¡Gracias!
saved: Sus respuestas se han guardado.
close: Puede cerrar esta página.
code: "Su código de finalización:"
return: Volver para completar el estudio
preview: Esto es una vista previa. No se guarda nada.

required: Responda a esta pregunta, por favor.
out_of_range: Escriba un número entre {low} y {high}.
not_a_number: Escriba un número.
sending: Guardando su respuesta…
unreachable: No se puede conectar con el estudio. No se ha perdido nada de lo que escribió. Inténtelo de nuevo en un momento.
failed: Algo ha fallado. Inténtelo de nuevo y, si sigue ocurriendo, avise al equipo de investigación.
superseded: Ya había una respuesta guardada para esa pregunta. Se mantiene esa, y la nueva no se ha guardado.
cannot_open: No se puede abrir este estudio
unknown: Compruebe que el enlace está completo o pida uno nuevo.
revoked: El equipo de investigación ha retirado este enlace. Consúlteles si cree que es un error.
no_id: A este enlace le falta su identificador de participante. Ábralo desde el sitio del panel.
full: No quedan plazas en este estudio.
closed: Este estudio está cerrado.
lapsed: Estuvo ausente demasiado tiempo y ya no quedan plazas en el estudio.
elsewhere: Este estudio se inició con su identificador en otro navegador. Continúe allí o pida al equipo de investigación que libere su plaza.
