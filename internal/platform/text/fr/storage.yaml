refusal:
  unavailable:
    storage:
      message: Le stockage des messages d’origine et des fichiers est illisible pour le moment. Rien n’a changé.
      hint: Réessayez dans {{.seconds}} secondes. Le texte des messages reste lisible.
