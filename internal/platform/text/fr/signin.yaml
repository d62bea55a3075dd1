refusal:
  csrf_refused:
    message: Il manque à la requête le jeton de sa page.
    hint: Rechargez la page.
  invalid_argument:
    form:
      message: Le formulaire est illisible.
      hint: Rechargez la page.
  unauthorized:
    connect:
      message: /connect n’accepte que le jeton OAuth de l’assistant d’un humain.
      hint: Laissez l’assistant vous connecter. Un agent utilise sa clé sur /mcp.
event:
  session:
    opened: Connexion à l’espace de travail
  connection:
    created: Branchement de l’assistant « {{.Detail}} »
signin:
  actor: Espace de travail
  title: Connexion
  intro: Il n’y a pas de mot de passe. Nous envoyons un code à l’humain responsable de l’espace.
  email: Votre adresse e-mail
  send: Recevoir un code
  code_title: Regardez vos e-mails
  sent: Si {{.email}} est l’humain d’un espace ici, un code est en route.
  sandbox: Ceci est un bac à sable, d’où aucun e-mail ne sort. Lisez le code sur
  code: Code
  enter: Se connecter
  no_mail: Rien reçu ? Un code précédent vaut peut-être encore, et un autre peut partir au bout d’une minute.
  again: Recommencer
  choose: Choisissez un espace
  ticket: Ce lien vous connecte à l’espace « {{.space}} ». Il ne sert qu’une fois.
  bad_address: Ce n’est pas une adresse e-mail.
  bad_code: Ce code est faux, ou ne vaut plus. Après dix essais, demandez-en un autre.
  bad_ticket: Ce lien a déjà servi, ou a expiré. Demandez plutôt un code.
  refused: Cela n’a pas fonctionné
  home: Retour à l’espace de travail
consent:
  title: Brancher un assistant
  asks: « {{.client}} » demande à agir pour vous dans l’espace « {{.space}} ».
  powers: Il pourra lire et envoyer du courrier, approuver des brouillons, et modifier les boîtes, les clés et les réglages, jusqu’à ce que vous le révoquiez.
  name: Son nom vient de
  unvouched: L’application elle-même. Personne ne l’a vérifié.
  destination: Vous irez ensuite sur
  on_this_device: C’est un programme de votre appareil. Nous ne pouvons pas savoir lequel.
  warning: Ne continuez que si vous venez de lancer ceci vous-même, depuis votre propre assistant. À un agent que vous surveillez, donnez plutôt une clé, sinon il pourrait approuver son propre courrier.
  allow: Brancher
  deny: Refuser
  other_space: Utiliser un autre espace
  invalid: La demande de l’assistant ne peut pas être acceptée. Retirez Facteur de l’assistant, puis ajoutez-le de nouveau.
  back: Retourner sur {{.destination}}
notice:
  connection:
    created:
      subject: Un assistant est branché sur « {{.space}} »
      body: |-
        « {{.name}} », sur {{.destination}}, peut maintenant agir pour vous : lire et envoyer du courrier, et approuver des brouillons.

        Si vous ne l’avez pas branché, révoquez-le dans l’espace de travail ou avec revoke_key.
    compromised:
      subject: Un assistant a été débranché de « {{.space}} »
      body: |-
        Un secret de « {{.name}} » qui ne sert qu’une fois a servi deux fois : quelqu’un d’autre en a peut-être une copie. Son accès a été coupé.

        Rebranchez l’assistant si vous en avez encore besoin.
  drafts:
    subject: '{{count .waiting "brouillon attend" "brouillons attendent"}} votre accord dans « {{.space}} »'
    body: |-
      {{count .waiting "brouillon est" "brouillons sont"}} en attente{{if ne .new .waiting}}, dont {{count .new "nouveau" "nouveaux"}}{{end}}. Un brouillon ne part qu’avec votre accord.

      {{with .link}}Lisez, modifiez, approuvez ou annulez dans l’espace de travail : {{.}}{{else}}Ouvrez les approbations dans l’espace de travail, ou demandez list_drafts à votre assistant.{{end}}
  skipped:
    subject: Un message pour {{.address}} n’a pas pu être relevé
    body: |-
      Le fournisseur de {{.address}} refuse de remettre l’un de ses messages : votre agent ne l’a donc pas vu. Les suivants arrivent toujours.

      Ce message est redemandé à quelques minutes d’intervalle. En attendant, vous pouvez le lire chez le fournisseur.
  signin_code:
    subject: Votre code de connexion à Facteur
    body: |-
      Votre code de connexion est {{.code}}

      Il vaut 15 minutes. {{say "notice.signin_warning" .}}
  signin_long_code:
    subject: Votre code de connexion à Facteur
    body: |-
      Votre code de connexion est {{.code}}

      Il vaut une heure. Il est plus long que d’habitude, car de nombreux codes ont été demandés ou essayés pour votre adresse. {{say "notice.signin_warning" .}}
  signin_warning: |-
    Saisissez-le vous-même sur {{.server}}, et ne le donnez jamais à un agent : qui le détient peut approuver du courrier en votre nom.

    Si vous n’avez rien demandé, ne faites rien.
