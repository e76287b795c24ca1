answer-yes = Sí
answer-probably_yes = Probablemente sí
answer-neither = Ni sí ni no
answer-probably_no = Probablemente no
answer-no = No
answer-correct = ¡Correcto!
answer-meta = No respondo preguntas sobre las letras ni la pronunciación. Pregunta por la cosa en sí.
answer-not_question = Haz una pregunta que se pueda responder con sí o no.
answer-about_game = Haz preguntas de sí o no y, cuando lo sepas, di qué es. Si te atascas, puedes cambiar una pregunta por una pista, o rendirte y ver la palabra.
answer-chitchat = ¡Un gusto charlar contigo! Ahora prueba con una pregunta de sí o no.
answer-unsure = No sé responder a eso con seguridad. Dilo de otra forma o pregunta otra cosa.

twenty-not-the-answer = «{ $name }» no es la respuesta.
twenty-welcome = Estoy pensando en algo. Tienes { $limit } preguntas de sí o no para descubrirlo; di qué es para ganar. Escribe /hint para pedir una pista, que cuesta una pregunta, o /giveup para rendirte.
twenty-embedded = Responde el árbitro integrado. Entiende mejor las preguntas cortas y sencillas.
twenty-no-turn = (No has gastado ningún turno).
twenty-repeated = Eso ya lo has preguntado: { $answer }
twenty-too-long = Una pregunta puede tener hasta { $limit } caracteres, y esta tiene { $length }.
twenty-failed = No se pudo obtener una respuesta: { $reason }
twenty-won = { $used ->
    [one] Lo has adivinado con 1 pregunta: { $name }
   *[other] Lo has adivinado en { $used } preguntas: { $name }
    }
twenty-lost = La palabra era «{ $name }». Preguntas usadas: { $used }
twenty-sheet = Su ficha
twenty-sheet-outdated = Esta traducción es anterior al último cambio de la ficha.

hint-trait = { $question } Sí.
hint-length = { $count ->
    [one] Su nombre tiene 1 letra.
   *[other] Su nombre tiene { $count } letras.
    }
hint-initial = Su nombre empieza por «{ $letter }».
hint-none = Ahora no hay ninguna pista que dar.
