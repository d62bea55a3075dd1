tool:
  billing_status:
    title: Voir l’offre
    description: >-
      Donne l’offre, sa période payée, le prélèvement, la consommation, les factures et les prix. Après subscribe,
      appelez-le pour savoir si l’humain a payé. Passé le volume du mois, le courrier attend, sans échouer.
    result: >-
      {{if eq .standing "exempt"}}Aucune offre ne s’applique à cet espace.{{else if .plan}}Offre {{.plan.code}}, payée
      jusqu’au {{.period.until}}{{if not .subscription.renews}}, date de sa fin{{end}} : {{.usage.emails}} e-mails sur
      {{.usage.emails_max}} et {{.usage.inboxes}} boîtes sur {{.usage.inboxes_max}}.{{else}}L’espace n’a pas d’offre : il
      reçoit, rédige et écrit à son humain. subscribe donne un lien de paiement.{{end}}
  subscribe:
    title: Obtenir un lien de paiement
    description: >-
      Donne un lien, valable 72 heures, à transmettre à l’humain ; ne prélève rien. L’humain y choisit une offre et paie par
      carte, chaque mois jusqu’à résiliation. Nommer une offre supérieure donne un lien pour y passer, la différence au
      prorata.
    result: >-
      {{if .payment_url}}Rien n’est encore prélevé. Transmettez ce lien à votre humain, avant le {{.expires_at}} :
      {{.payment_url}}{{else if .plan}}L’offre {{.plan.code}} est déjà en cours.{{else}}Aucune offre ne s’applique à cet
      espace.{{end}}
  cancel_subscription:
    title: Résilier l’offre
    description: >-
      Arrête les prélèvements. Le mois payé va à son terme ; ensuite les boîtes reçoivent et rédigent encore, mais
      n’écrivent qu’à l’humain de l’espace. Le rappeler est sans effet.
    result: Il n’y aura plus de prélèvement.{{if .paid_until}} L’offre est payée jusqu’au {{.paid_until}}.{{end}}
refusal:
  payment_required:
    message: L’espace n’a pas d’offre en cours, et il en faut une.
    hint: Avec l’accord de votre humain, appelez subscribe et transmettez-lui le lien ; billing_status dit quand c’est payé.
  own_domain_required:
    message: Une boîte sur {{.domain}} ne peut que répondre à ceux qui lui ont écrit.
    hint: Appelez add_domain, verify_domain et create_inbox, et envoyez de là.
  inbox_creation_limit:
    message: L’espace a créé {{.limit}} boîtes en 7 jours, supprimées comprises.
    hint: Gardez les boîtes que vous avez{{with .operator}}, ou écrivez à {{.}}{{end}}.
  no_subscription:
    message: Il n’y a aucun prélèvement à arrêter.
    hint: billing_status donne l’offre.
  billing_unavailable:
    message: Le paiement est hors service, ou son prestataire n’a pas confirmé. Rien n’a changé.
    hint: Réessayez dans quelques minutes{{with .operator}} ; si cela dure, l’humain peut écrire à {{.}}{{end}}.
    "off":
      message: Ce serveur ne vend pas d’offres.
      hint: Il n’y a rien à payer.
  inbox_limit:
    plan:
      message: L’espace a {{count .limit "boîte" "boîtes"}}, le maximum de son offre.
      hint: >-
        Libérez-en une avec delete_inbox{{with .next}}, ou appelez subscribe avec l’offre {{.Code}} : {{.Inboxes}} boîtes
        pour {{.Price}} par mois, au prorata{{end}}.
notice:
  past_due:
    subject: Votre paiement n’a pas abouti
    body: |-
      Le renouvellement de votre offre n’a pas pu être prélevé. Vos agents peuvent écrire jusqu’au {{.until}} ; ensuite, leur courrier attend.

      Pour payer, ouvrez la page de facturation de votre espace.
euros: '{{.whole}},{{.cents}} €'
rule:
  unpaid: Il est retenu tant que l’espace n’a pas d’offre.
  monthly_volume: 'Le volume mensuel de l’offre est épuisé : il attend le prochain mois payé, ou une offre supérieure.'
event:
  subscription:
    changed: Abonnement désormais {{.Detail}}
pay:
  title: Une offre pour {{.space}}
  plan: '{{.plan.Price}} par mois : {{count .plan.Inboxes "boîte" "boîtes"}} et {{.plan.MonthlyEmails}} e-mails'
  paid: L’offre {{.plan}} est payée jusqu’au {{.until}}.
  workspace: Aller à l’espace de travail
  sign_in: Se connecter pour changer d’offre
  start:
    terms: Vous payez par carte, sur la page de Stripe. L’offre se renouvelle chaque mois, jusqu’à résiliation.
    button: Passer au paiement
  change:
    terms: >-
      Une offre supérieure est prélevée tout de suite sur votre carte, pour le reste du mois seulement. L’offre se
      renouvelle ensuite chaque mois, jusqu’à résiliation.
    button: Confirmer cette offre
  settle:
    terms: Le dernier renouvellement est impayé. Réglez-le avant de changer d’offre.
    button: Régler la facture
  no_plan: Choisissez une offre.
  needs_human: 'Cet espace a déjà payé : son humain doit se connecter. Rien n’a été prélevé.'
  other_space: Votre session est celle d’un autre espace. Fermez-la d’abord.
  closing: Cet espace est en cours de clôture. Annulez-la avant de payer.
  renewing: Le nouveau mois va être prélevé. Changez d’offre dans une heure environ.
  smaller: Pour une offre inférieure, résiliez celle-ci et réabonnez-vous à son terme.
  expired:
    title: Ce lien a expiré
    body: Demandez-en un autre à votre agent, ou ouvrez la page de facturation de votre espace.
workspace:
  field:
    hold_after_flagged_mail: Quand un agent a lu un message suspect, retenir une heure son courrier aux inconnus
  state:
    past_due: Impayé
    canceled: Résilié
  act:
    subscribe:
      label: Choisir
      done: Rien n’est encore prélevé.
    cancel_subscription:
      label: Résilier l’offre
      question: Le mois payé va à son terme. Ensuite, vos agents ne pourront écrire qu’à vous.
      done: Il n’y aura plus de prélèvement.
  facturation:
    title: Facturation
    plan:
      title: Votre offre
    plans:
      title: Offres
    invoices:
      title: Factures
    pay: Ouvrir la page de paiement
    standing:
      exempt: Cet espace n’a rien à payer.
      unpaid: Sans offre, vos agents reçoivent et rédigent, et n’écrivent qu’à vous.
      paid: '{{.plan.Code}}, {{.plan.Price}} par mois'
    usage: >-
      {{.usage.Emails}} e-mails sur {{.usage.EmailsMax}} et {{.usage.Inboxes}} boîtes sur {{.usage.InboxesMax}}. Payée
      jusqu’au {{.until}}.
    invoice:
      paid: Payée
      open: À payer
      void: Annulée
      uncollectible: Irrécouvrable
