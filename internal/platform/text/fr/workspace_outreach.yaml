workspace:
  contacts:
    lead: Les personnes que vos agents connaissent. Y figurer ne vaut pas consentement.
    search: Adresse, nom ou champ
    total: '{{count .n "contact" "contacts"}}'
    empty: Aucun contact pour l’instant
    advice: Ajoutez-en un ici, ou importez un fichier dans une audience.
    blocked: 'Aucun agent ne peut écrire à cette adresse :'
    labels: Étiquettes
    fields: Champs
    field: Nom du champ
    value: Valeur
    record:
      title: Fiche
      lead: Les audiences gardent leurs propres valeurs, et ce sont elles que les campagnes utilisent.
    audiences:
      title: Audiences
      lead: Une campagne lancée garde ses destinataires.
  audiences:
    lead: Les listes auxquelles s’adressent les campagnes.
    size: '{{count .n "membre" "membres"}}'
    empty: Aucune audience pour l’instant
    advice: Créez-en une, puis importez un tableur ou ajoutez des personnes une à une.
    import: La page d’import accepte un fichier CSV ou XLSX, pendant une heure.
    choose_file: Ouvrir la page d’import
    members:
      empty: Cette audience est vide
      advice: Un import n’envoie rien et ne lève aucune désinscription.
  campagnes:
    lead: Un message et ses relances, envoyés à une audience selon les règles habituelles.
    empty: Aucune campagne ici
    advice: Écrivez-en une, ou demandez-le à un agent. Rien ne part avant son lancement.
    new: Nouvelle campagne
    edit: Modifier
    outline: '{{count .n "étape" "étapes"}}, depuis {{.from}}'
    step: Étape {{.n}}
    variant: Variante {{.n}}
    delay: '{{if .days}}{{count .days "jour" "jours"}}{{else}}juste{{end}} après {{if .first}}le lancement{{else}}l’étape précédente{{end}}'
    wait: Jours après {{if .first}}le lancement{{else}}l’étape précédente, sans réponse{{end}}
    starts: 'Lancement : {{.at}}.'
    writing: '{{"{{name}}"}} et {{"{{tout champ}}"}} sont remplis pour chaque personne. Les étapes et variantes vides sont ignorées.'
    addresses: Autres adresses
    footer: 'Pour qui n’a pas écrit, ceci est ajouté à la fin :'
    no_audience: Aucune pour l’instant. Enregistrez ce brouillon, et choisissez-en une plus tard.
    templates:
      title: Modèles
      use: Partir de ce modèle
    launch:
      title: Lancement
      recipients: '{{count .n "destinataire" "destinataires"}}'
      deferred: '{{count .n "premier message partira" "premiers messages partiront"}} plus tard.'
      changed: La campagne ou son audience a changé depuis que vous l’avez ouverte. Relisez-la avant de la lancer.
      confirm: J’ai lu chaque étape, et je veux l’envoyer à {{count .n "personne" "personnes"}}.
    obstacles:
      title: Destinataires bloqués
  performances:
    lead: Ce que vos campagnes ont envoyé, et ce qui est revenu.
    empty: Aucune campagne n’est lancée
    advice: Envois, réponses et désinscriptions s’afficheront ici au fil de l’eau.
    content: Voir les messages
    sent: Envoyés
    replies: Réponses
    bounced: Retours
    unsubscribes: Désinscriptions
    chart:
      title: Par étape et variante
      bar: '{{count .sent "envoi" "envois"}}, {{count .replies "réponse" "réponses"}} ({{.rate}} %)'
    progress:
      title: Destinataires
      waiting: En attente d’une étape
      finished: Terminés
      skipped: Écartés
      errors: Messages en échec
    sends:
      title: Messages
      empty: Rien n’est encore écrit
      advice: Chaque message apparaît ici dès sa mise en file.
  espace:
    export:
      title: Emporter vos données
      lead: Une archive ZIP de tout le courrier, des agendas, des contacts, des blocages et du journal. Chaque export vous est signalé par courriel.
      download: Télécharger l’archive (le lien vaut une heure)
  tab:
    export: Export
  subscription:
    all: Tous
    unsubscribed: Désinscrits
    blocked: Bloqués
  shelf:
    current: En cours
    archived: Archivées
  state:
    blocked: Bloqué
    completed: Terminée
    scheduled: Programmée
    stopped: Arrêtée
    unstarted: Brouillon
  field:
    audience_id: Audience
    email: Adresse
    from_address: Envoyer depuis cet alias (facultatif)
    inbox_id: Boîte
    labels: Étiquettes
    reply_to: Adresse de réponse (facultatif)
    starts_at: Pas avant (facultatif)
  hint:
    labels: Une par ligne.
    starts_at: Dans le fuseau horaire de l’espace.
  act:
    export_space:
      label: Exporter l’espace
      done: L’archive est prête.
    save_contact/new:
      open: Ajouter un contact
      label: Ajouter
      done: Le contact est enregistré.
    save_contact:
      label: Enregistrer
      done: Le contact est enregistré.
    set_contact_audiences:
      label: Enregistrer
      done: Ses audiences sont enregistrées.
    delete_contact:
      label: Supprimer
      question: Le contact quitte toutes les audiences et campagnes. Ses fils et son éventuel blocage restent.
      done: Le contact est supprimé.
    save_audience/new:
      open: Créer une audience
      label: Créer
      done: L’audience est créée.
    save_audience:
      open: Renommer
      label: Enregistrer
      done: L’audience est renommée.
    import_contacts:
      open: Ajouter quelqu’un
      label: Ajouter
      done: L’adresse est dans l’audience.
    import_contacts_file:
      label: Importer un fichier
      done: La page d’import est prête.
    remove_audience_contact:
      label: Retirer
      done: L’adresse est retirée de l’audience.
    delete_audience:
      label: Supprimer
      question: Ses membres restent dans les contacts, et les campagnes lancées continuent.
      done: L’audience est supprimée.
    delete_campaign_template:
      label: Supprimer
      question: Les campagnes qui en sont issues gardent leur texte.
      done: Le modèle est supprimé.
    save_campaign:
      label: Enregistrer et prévisualiser
      done: Le brouillon est enregistré.
    campaign_action/start:
      label: Lancer la campagne
      done: La campagne est lancée.
    campaign_action/pause:
      label: Mettre en pause
      done: La campagne est en pause.
    campaign_action/resume:
      label: Reprendre
      done: La campagne a repris.
    campaign_action/stop:
      label: Arrêter pour de bon
      question: Ce qui n’est pas parti est annulé, et la campagne ne pourra pas reprendre.
      done: La campagne est arrêtée.
    campaign_action/archive:
      label: Archiver
      done: La campagne est archivée.
    campaign_action/restore:
      label: Restaurer
      done: La campagne est restaurée.
    campaign_action/duplicate:
      label: Dupliquer
      done: Voici la copie.
