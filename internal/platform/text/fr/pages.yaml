page:
  unsubscribe:
    title: Se désinscrire
    question: '{{.Sender}} doit-il cesser d’écrire à {{.Recipient}} ?'
    button: Me désinscrire
  unsubscribed:
    title: '{{if .Test}}C’était un test{{else}}Désinscription enregistrée{{end}}'
    body: >-
      {{if .Test}}Le lien d’un message de test ne change rien.{{else}}{{.Recipient}} ne recevra plus de courrier de
      {{.Sender}}.{{end}}
  gone:
    title: Ce lien ne fonctionne plus
    body: Il est incomplet ou a expiré, ou ce à quoi il menait a été effacé.
  sandbox:
    title: Bac à sable
    intro: >-
      Rien ne quitte cette machine. Le courrier pour l’extérieur s’affiche ci-dessous, le plus récent d’abord. Ces adresses
      répondent :
    empty: Aucun courrier depuis le démarrage du serveur.
    correspondent:
      reply: répond comme une personne
      group: répond avec une deuxième personne en copie
      away: est absent du bureau
      stop: répond STOP
      bounce: n’existe pas
      complaint: signale le message comme indésirable
      code: envoie un code de vérification
