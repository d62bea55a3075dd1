tool:
  escalate_thread:
    title: Demander à l’humain
    description: >-
      Confie un fil à votre humain, avec une note qui dit ce qu’il vous faut. Le fil n’est plus `unanswered` ni réservable
      tant qu’il n’y a pas répondu ou ne l’a pas rendu avec une consigne, que montrent `wait_for_message` et `get_thread`.
      Rien n’est envoyé aux participants.
    result: >-
      Le fil {{.thread.id}} est chez votre humain. Laissez-le : s’il vous le rend, wait_for_message et get_thread montreront
      sa consigne.
  return_thread:
    title: Rendre un fil
    description: >-
      Rend aux agents un fil confié à l’humain, avec sa consigne. Le fil attend de nouveau une réponse, et les agents en
      attente sont réveillés. La consigne n’est jamais envoyée par e-mail.
    result: Le fil {{.thread.id}} est rendu aux agents, avec votre consigne.
refusal:
  recipient_unclear:
    message: Ce fil réunit plusieurs personnes, et l’appel ne dit pas à qui va la réponse.
    hint: 'Donnez to, parmi : {{list .choices}}. Ou reply_all: true, pour tous ceux du dernier message reçu.'
  automatic_mail:
    message: Ce fil ne contient que du courrier automatique, qui n’attend pas de réponse.
    hint: Laissez-le.{{with .address}} Pour écrire malgré tout, donnez to = {{.}}.{{end}}
  not_escalated:
    message: Ce fil n’est pas chez l’humain.
    hint: 'list_threads avec escalated: true donne ceux qui le sont.'
  cc_not_allowed:
    unproven:
      message: '{{.address}} n’a pas écrit, et rien ne prouve l’origine du message qui donne cette adresse.'
      hint: Répondez à son seul auteur, avec to. Pour joindre les autres, utilisez send_email.
    only_copied:
      message: Un fil ne peut écrire qu’à {{.limit}} personnes qui n’ont été qu’en copie.
      hint: Répondez à l’auteur avec to, et nommez dans cc ceux qui en ont besoin.
    too_many:
      message: Un message a au plus {{.limit}} destinataires.
      hint: Répondez à l’auteur avec to, et nommez dans cc ceux qui en ont besoin.
  public_mail_domain:
    colleagues:
      message: 'N’importe qui peut avoir une adresse chez {{.domain}} : ce domaine ne s’inscrit pas en entier.'
      hint: Inscrivez l’adresse de chaque collègue.
  invalid_argument:
    participant:
      message: '{{.param}} n’est pas un participant de ce fil.'
      hint: 'Choisissez parmi : {{list .choices}}. Pour écrire à quelqu’un d’autre, utilisez send_email ou forward_message.'
    with_to:
      message: '{{.param}} ne va pas avec to.'
      hint: Donnez to pour un participant, ou reply_all pour tous.
    not_own:
      message: '{{.param}} ne peut pas contenir {{.party}} dans cet espace.'
      hint: >-
        Inscrivez les domaines que vous avez vérifiés, et des adresses de votre propre domaine, s’il n’est pas celui d’une
        messagerie grand public.
event:
  thread:
    escalated: Remise à l’humain du fil avec {{.Contact}}
    returned: Retour aux agents du fil avec {{.Contact}}
notice:
  escalations:
    subject: '{{count .new "fil vous attend" "fils vous attendent"}} dans « {{.space}} »'
    body: |-
      Un agent vous a confié {{count .new "fil" "fils"}}, avec une note. Aucun agent ne reprend un tel fil tant que vous ne le rendez pas.

      {{with .link}}Répondez, ou rendez-le avec une consigne, dans l’espace de travail : {{.}}{{else}}Ouvrez Aujourd’hui dans l’espace de travail, ou demandez activity_report à votre assistant.{{end}}
