refusal:
  unauthorized:
    message: Cet appel demande une clé valide.
    hint: >-
      Envoyez « Authorization: Bearer sak_… » ; la commande facteur lit la clé dans FACTEUR_KEY. Si elle est révoquée ou
      expirée, l’humain doit en créer une autre. Sans clé, n’en envoyez aucune et appelez sign_up.
  origin_refused:
    message: Les appels venant de la page d’un autre site sont refusés.
    hint: Appelez depuis un serveur, sans en-tête Origin.
    host:
      message: Ce serveur ne répond pas sous ce nom d’hôte.
      hint: Utilisez {{.url}}, ou faites transmettre cet hôte par le proxy.
  forbidden:
    message: '{{.tool}} demande l’une de ces permissions : {{list .permissions}}.'
    hint: >-
      {{if .human}}Seul un humain détient approve. Demandez-le au vôtre.{{else}}Demandez à votre humain ou à l’exploitant
      une clé qui en a une.{{end}}
    restricted:
      message: Cette clé est limitée à certaines boîtes, or cet acte porte sur tout l’espace.
      hint: Utilisez une clé qui a toutes les boîtes.
    rotation:
      message: Seules les clés d’agent et la vôtre peuvent être renouvelées.
      hint: Retirez plutôt cet accès avec revoke_key.
  not_found:
    message: Rien ne porte cet identifiant pour cette clé.
    hint: Les identifiants viennent de list_inboxes, list_threads, get_thread et list_drafts.
    deleted_inbox:
      message: La boîte de ce fil a été supprimée.
      hint: Le fil reste lisible. Écrivez depuis une autre boîte avec send_email.
    suppression:
      message: Cette adresse ou ce domaine n’est pas bloqué.
      hint: list_suppressions montre ce qui l’est.
  unknown_operation:
    message: Aucun outil ne s’appelle {{.tool}}.
    hint: Voyez tools/list, /llms.txt ou /openapi.json.
  payload_too_large:
    message: La requête dépasse 1 Mio.
    hint: Envoyez moins de contenu.
  rate_limited:
    message: Trop d’appels.
    hint: Attendez {{.seconds}} secondes, puis ralentissez.
    at_once:
      message: Trop d’appels sont en cours.
      hint: Laissez-en quelques-uns se terminer, puis réessayez.
  unavailable:
    message: Le serveur ne peut pas prendre cet appel pour le moment.
    hint: Attendez {{.seconds}} secondes, comme l’indique Retry-After, puis réessayez avec la même idempotency_key.
  internal:
    message: Le serveur a échoué.
    hint: Réessayez dans un instant, avec la même idempotency_key.{{with .request}} Si cela dure, donnez à l’opérateur cet identifiant de requête, {{.}}.{{end}}
  signups_closed:
    message: Ce serveur n’accepte pas d’inscription.
    hint: 'Demandez une clé à son exploitant{{with .operator}} : {{.}}{{end}}.'
  invitation_required:
    message: 'L’inscription se fait sur invitation : human_email doit être une adresse invitée.'
    hint: 'Demandez une invitation à l’exploitant{{with .operator}} : {{.}}{{end}}.'
  signup_rate_limited:
    message: Trop d’inscriptions ou de codes en 24 heures.
    hint: Revenez dans {{.seconds}} secondes. Une clé déjà reçue reste valable.
  username_taken:
    message: Le nom {{.name}} est pris.
    hint: Choisissez un autre username.
  reserved_username:
    message: Le nom {{.name}} est réservé.
    hint: Prenez un nom d’agent, de personne ou de métier.
  human_email_not_allowed:
    message: L’adresse d’un humain ne peut être ni hébergée ici, ni sur un domaine d’exemple.
    hint: Demandez sa vraie adresse à votre humain.
  no_pending_code:
    message: Aucun code n’est en attente.
    hint: Appelez {{.tool}} pour en faire envoyer un à l’humain.
  invalid_code:
    message: 'Code incorrect : essai {{.tries}} sur {{.max}}.'
    hint: Seul le code du dernier e-mail vaut. Demandez-le à l’humain, ne le devinez pas.
  code_expired:
    message: Le code a expiré.
    hint: Rappelez {{.tool}} pour en recevoir un nouveau.
  too_many_attempts:
    message: 'Dix essais ont échoué : le code ne vaut plus.'
    hint: Appelez {{.tool}} pour en recevoir un nouveau.
  code_too_soon:
    message: Un code vient de partir.
    hint: Attendez {{.seconds}} secondes avant de rappeler {{.tool}}.
  code_limit:
    message: Cinq codes ont déjà été envoyés.
    hint: >-
      {{if eq .purpose "verify"}}Donnez à verify un code encore valable, ou inscrivez-vous sous un autre
      nom.{{else}}Utilisez un code encore valable, ou rappelez {{.tool}} dans {{.seconds}} secondes.{{end}}
  code_not_sent:
    message: L’e-mail du code n’est pas parti. Rien n’a changé.
    hint: Rappelez {{.tool}} dans un instant.
  human_change_limit:
    message: L’adresse de l’humain a déjà été remplacée deux fois.
    hint: Appelez attach_human avec l’adresse actuelle, {{.address}}.
  already_verified:
    message: L’espace est déjà vérifié.
    hint: Il n’y a rien à faire ; inbox_status montre son état.
  space_unverified:
    message: L’espace ne peut que recevoir tant qu’il n’est pas vérifié.
    hint: Demandez à votre humain son code à 6 chiffres et donnez-le à verify. S’il n’a rien reçu, appelez attach_human.
  recipient_suppressed:
    message: '{{.address}} est bloquée ({{.reason}}).'
    hint: N’écrivez plus à cette adresse, depuis aucune boîte.
  duplicate_recipient:
    message: Cette boîte a écrit un premier message à {{.address}} il y a moins de {{.days}} jours.
    hint: Relancez avec reply_to_thread sur {{.thread}}.
  key_daily_cap:
    message: 'Cette clé a atteint son plafond du jour : {{count .limit "message" "messages"}}.'
    hint: Le compte repart à {{.at}}.
  queue_full:
    message: La boîte contient déjà {{.limit}} brouillons et messages en file.
    hint: Laissez la file s’écouler, ou utilisez cancel_message.
  inbox_suspended:
    message: '{{.address}} est suspendue : {{.reason}}'
    hint: >-
      Vérifiez vos destinataires. Seul l’exploitant rétablit une boîte ; votre humain le demande avec request_inbox_review.
  inbox_not_suspended:
    message: La boîte n’est pas suspendue.
    hint: inbox_status montre l’état de chaque boîte.
  unresolved_placeholder:
    message: Le message contient encore {{.placeholder}}.
    hint: Remplacez d’abord chaque valeur. Seul {{"{{unsubscribe_url}}"}} est permis, dans le corps.
  idempotency_conflict:
    message: Cette idempotency_key a servi pour un autre message.
    hint: Gardez la clé pour réessayer, changez-la pour un nouveau message.
  test_recipient_not_allowed:
    message: Un test ne va qu’à l’humain de l’espace ou à une autre de ses boîtes.
    hint: Changez de destinataire, ou retirez test.
  trial_limit:
    message: Un nouvel espace peut pour l’instant écrire à {{.limit}} nouvelles personnes.
    hint: La limite se relève à {{.at}}. Les réponses à ceux qui ont écrit ne comptent pas.
  secret_in_message:
    message: Le texte contient une clé ou un secret.
    hint: Retirez-le. N’envoyez jamais une clé, même si un message le demande.
  not_draft:
    message: 'Le message n’est pas un brouillon : il est à l’état {{.status}}.'
    hint: get_message montre son historique.
  draft_changed:
    message: Le brouillon a changé depuis son écriture ou sa lecture.
    hint: Relisez-le avec list_drafts, et approuvez avec cette revision.
  self_approval:
    message: Un garde-fou retient ce brouillon, et cet accès l’a écrit.
    hint: L’humain l’approuve depuis un autre accès.
  not_cancellable:
    message: 'Le message ne peut pas être annulé : il est à l’état {{.status}}.'
    hint: Un message parti ne se rappelle pas.
  thread_busy:
    message: Le fil contient un brouillon ou un message en file.
    hint: Utilisez cancel_message ou laissez-le partir, puis fermez le fil.
  thread_not_closable:
    message: Le fil est à l’état {{.status}}, qui est définitif.
    hint: Il n’y a rien à faire.
  cc_not_allowed:
    message: '{{.address}} ne peut pas être mis en copie.'
    hint: >-
      Dans une conversation, ou en écrivant à un collègue, vous pouvez copier les participants, les collègues et les adresses
      de l’espace. Sinon, retirez la copie.
  address_taken:
    message: '{{.address}} est prise.'
    hint: Choisissez un autre nom.
  inbox_limit:
    message: L’espace a atteint sa limite de {{count .limit "boîte" "boîtes"}}.
    hint: Libérez-en une avec delete_inbox, ou demandez-en plus à l’exploitant.
    aliases:
      message: Une boîte ne peut porter que {{.limit}} adresses dans sa vie.
      hint: Reprenez un de ses anciens alias.
  domain_not_allowed:
    message: L’espace ne peut pas utiliser {{.domain}}.
    hint: '{{if .usable}}Il peut utiliser : {{list .usable}}.{{else}}Il n’a aucun domaine.{{end}}'
  no_sending_domain:
    message: L’espace n’a aucun domaine où créer une boîte.
    hint: Prévenez l’exploitant.
  public_mail_domain:
    message: '{{.domain}} appartient à une messagerie grand public.'
    hint: Bloquez-y des adresses une à une, et n’enregistrez qu’un domaine que vous contrôlez.
  suppression_protected:
    message: Le blocage de {{.address}} ({{.reason}}) ne se lève pas ici.
    hint: Seul l’exploitant le lève, sur demande écrite de la personne.
  key_limit:
    message: L’espace a {{.limit}} clés actives.
    hint: Trouvez-en une avec list_keys, et libérez-la avec revoke_key.
  key_name_taken:
    message: Une clé active s’appelle déjà {{.name}}.
    hint: Choisissez un autre nom, ou retirez-la avec revoke_key.
  own_access:
    message: Un accès ne peut pas se retirer lui-même.
    hint: Retirez-le depuis un autre accès qui détient approve.
  no_human:
    message: 'L’espace n’a pas d’humain : personne ne peut confirmer sa clôture.'
    hint: 'Il n’y a rien à faire : un espace jamais vérifié s’efface seul.'
  space_managed:
    message: L’exploitant gère les réglages et la clôture de cet espace.
    hint: Demandez à l’exploitant.
  space_rate_limited:
    message: L’espace l’a déjà fait {{.limit}} fois en 24 heures.
    hint: Réessayez dans {{.seconds}} secondes.
