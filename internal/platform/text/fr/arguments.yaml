refusal:
  invalid_argument:
    body:
      message: Le corps n’est pas un objet JSON.
      hint: 'Envoyez les arguments sous la forme {"nom": valeur}.'
    encoding:
      message: Le corps n’est pas en UTF-8.
      hint: Enregistrez ou envoyez le JSON en UTF-8.
    unknown:
      message: '{{.param}} n’est pas un argument de cet outil.'
      hint: '{{if .accepted}}Il accepte : {{list .accepted}}.{{else}}Il n’en prend aucun.{{end}}'
    missing:
      message: '{{.param}} est obligatoire.'
      hint: 'Cet outil accepte : {{list .accepted}}.'
    confirm:
      message: '{{.param}} doit valoir true.'
      hint: C’est sans retour. Si c’est voulu, passez confirm = true.
    value:
      message: '{{.param}} a une valeur inutilisable.'
      hint: Voyez le schéma de l’outil.
    type:
      message: '{{.param}} n’a pas le bon type.'
      hint: Le type JSON attendu est {{.type}}.
    choice:
      message: '{{.param}} n’est pas une des valeurs acceptées.'
      hint: 'Choisissez parmi : {{list .choices}}.'
    pattern:
      message: '{{.param}} n’a pas la bonne forme.'
      hint: Il doit suivre {{.pattern}}
    id:
      message: '{{.param}} n’est pas un identifiant de la forme {{.prefix}}_ et 32 chiffres hexadécimaux.'
      hint: 'Copiez-le en entier d’un résultat{{with .source}} de {{.}}{{end}}.'
    blank:
      message: '{{.param}} est vide.'
      hint: Donnez-lui une valeur.
    max_length:
      message: '{{.param}} est trop long.'
      hint: Il prend {{.max}} caractères au plus.
    max_items:
      message: '{{.param}} a trop d’éléments.'
      hint: Il en prend {{.max}} au plus.
    minimum:
      message: '{{.param}} est trop petit.'
      hint: Le minimum est {{.min}}.
    maximum:
      message: '{{.param}} est trop grand.'
      hint: Le maximum est {{.max}}.
    nul:
      message: '{{.param}} contient un caractère NUL.'
      hint: Retirez-le.
    line:
      message: '{{.param}} contient un saut de ligne ou un caractère de contrôle.'
      hint: Écrivez-le sur une ligne.
    address: &address
      message: '{{.param}} n’est pas une adresse e-mail unique.'
      hint: Écrivez-la comme nom@exemple.fr, sans accent avant le @.
    recipient: *address
    target:
      message: '{{.param}} n’est ni une adresse ni un domaine.'
      hint: Écrivez nom@exemple.fr, ou @exemple.fr pour un domaine.
    domain:
      message: '{{.param}} n’est pas un nom de domaine.'
      hint: Écrivez-le comme mail.exemple.fr, sans @ ni https://.
    day:
      message: '{{.param}} n’est pas un jour.'
      hint: Écrivez-le AAAA-MM-JJ.
    time:
      message: '{{.param}} n’est pas une date ISO 8601.'
      hint: Écrivez-la comme 2027-01-04T09:30:00+01:00. Sans décalage, elle est dans le fuseau de l’espace.
    past:
      message: '{{.param}} est dans le passé.'
      hint: Donnez une date à venir.
    timezone:
      message: '{{.param}} n’est pas un fuseau horaire.'
      hint: Utilisez un nom IANA, comme Europe/Paris ou America/Montreal.
    schedule:
      message: '{{.param}} n’est pas un horaire.'
      hint: Écrivez closed, ou des heures pleines de 6 à 22, comme 9-18 ou 8-12,14-18.
    cursor:
      message: '{{.param}} ne vient pas de cet outil.'
      hint: Passez tel quel le next_cursor de la réponse précédente.
    exclusive:
      message: '{{.param}} ne va pas avec {{.other}}.'
      hint: Passez l’un des deux.
    name:
      message: '{{.param}} contient un caractère interdit dans un nom.'
      hint: Utilisez lettres, chiffres, espaces, traits d’union et apostrophes.
    username:
      message: '{{.param}} ne donne pas une adresse valide.'
      hint: Utilisez lettres, chiffres, tirets et tirets bas, séparés au besoin par un seul point.
    shared_name:
      message: '{{.param}} n’a pas la bonne longueur pour le domaine partagé.'
      hint: Un nom y compte de {{.min}} à {{.max}} caractères.
    attached:
      message: '{{.param}} ne se règle pas sur une boîte rattachée.'
      hint: Son fournisseur décide de ses adresses.
    invitation:
      message: Le brouillon de {{.param}} porte un événement, que son texte doit continuer de décrire.
      hint: Annulez-le, et modifiez l’événement avec save_calendar_event.
    no_addressee:
      message: Le fil de {{.param}} n’a pas d’adresse à qui répondre.
      hint: Si vous en connaissez une, écrivez-lui avec send_email.
