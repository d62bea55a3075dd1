workspace:
  contacts:
    lead: The people that your agents know of. Being here is not consent to be written to.
    search: Address, name or field
    total: '{{count .n "contact" "contacts"}}'
    empty: No contact yet
    advice: Add one here, or import a file into an audience.
    blocked: 'No agent can write to this address:'
    labels: Labels
    fields: Fields
    field: Name of the field
    value: Value
    record:
      title: Record
      lead: Audiences keep their own values, and campaigns use those.
    audiences:
      title: Audiences
      lead: A campaign that has started keeps its recipients.
  audiences:
    lead: The lists that campaigns are sent to.
    size: '{{count .n "member" "members"}}'
    empty: No audience yet
    advice: Create one, then import a spreadsheet or add people one by one.
    import: The import page takes a CSV or XLSX file, and works for an hour.
    choose_file: Open the import page
    members:
      empty: Nobody is in this audience
      advice: Importing sends nothing, and lifts no unsubscribe.
  campagnes:
    lead: A message and its follow-ups, sent to an audience under the usual rules.
    empty: No campaign here
    advice: Write one, or ask an agent to. Nothing leaves until it is started.
    new: New campaign
    edit: Edit
    outline: '{{count .n "step" "steps"}}, from {{.from}}'
    step: Step {{.n}}
    variant: Variant {{.n}}
    delay: '{{if .days}}{{count .days "day" "days"}}{{else}}right{{end}} after {{if .first}}the start{{else}}the previous step{{end}}'
    wait: Days after {{if .first}}the start{{else}}the previous step, if nobody has answered{{end}}
    starts: 'It starts: {{.at}}.'
    writing: '{{"{{name}}"}} and {{"{{any field}}"}} are filled in for each person. Steps and variants left blank are dropped.'
    addresses: Other addresses
    footer: 'For anyone who has not written, this is added at the end:'
    no_audience: None yet. Save this draft, and choose one later.
    templates:
      title: Templates
      use: Start from it
    launch:
      title: Start
      recipients: '{{count .n "recipient" "recipients"}}'
      deferred: '{{count .n "first message" "first messages"}} will leave later.'
      changed: The campaign or its audience has changed since you opened it. Read it again before you start.
      confirm: I have read each step, and want it sent to {{count .n "person" "people"}}.
    obstacles:
      title: Blocked recipients
  performances:
    lead: What your campaigns have sent, and what came back.
    empty: No campaign has started
    advice: Sends, replies and unsubscribes will show here as they come.
    content: See the messages
    sent: Sent
    replies: Replies
    bounced: Bounced
    unsubscribes: Unsubscribes
    chart:
      title: By step and variant
      bar: '{{.sent}} sent, {{count .replies "reply" "replies"}} ({{.rate}}%)'
    progress:
      title: Recipients
      waiting: Still to get a step
      finished: Finished
      skipped: Left out
      errors: Messages that failed
    sends:
      title: Messages
      empty: Nothing has been written yet
      advice: Each message shows here once it is queued.
  espace:
    export:
      title: Take your data
      lead: A ZIP archive of all mail, calendars, contacts, blocks and the journal. You are told of each export by mail.
      download: Download the archive (the link works for an hour)
  tab:
    export: Export
  subscription:
    all: All
    unsubscribed: Unsubscribed
    blocked: Blocked
  shelf:
    current: Current
    archived: Archived
  state:
    blocked: Blocked
    completed: Completed
    scheduled: Scheduled
    stopped: Stopped
    unstarted: Draft
  field:
    audience_id: Audience
    email: Address
    from_address: Send from this alias (optional)
    inbox_id: Inbox
    labels: Labels
    reply_to: Answers go to (optional)
    starts_at: Not before (optional)
  hint:
    labels: One a line.
    starts_at: In the space’s time zone.
  act:
    export_space:
      label: Export the space
      done: The archive is ready.
    save_contact/new:
      open: Add a contact
      label: Add
      done: The contact is saved.
    save_contact:
      label: Save
      done: The contact is saved.
    set_contact_audiences:
      label: Save
      done: Its audiences are saved.
    delete_contact:
      label: Delete
      question: This takes the contact out of every audience and campaign. Their threads and any block on them stay.
      done: The contact is deleted.
    save_audience/new:
      open: Create an audience
      label: Create
      done: The audience is created.
    save_audience:
      open: Rename
      label: Save
      done: The audience is renamed.
    import_contacts:
      open: Add someone
      label: Add
      done: The address is in the audience.
    import_contacts_file:
      label: Import a file
      done: The import page is ready.
    remove_audience_contact:
      label: Take out
      done: The address is out of the audience.
    delete_audience:
      label: Delete
      question: Its members stay in the contacts, and campaigns that have started go on.
      done: The audience is deleted.
    delete_campaign_template:
      label: Delete
      question: Campaigns written from it keep their text.
      done: The template is deleted.
    save_campaign:
      label: Save and preview
      done: The draft is saved.
    campaign_action/start:
      label: Start the campaign
      done: The campaign has started.
    campaign_action/pause:
      label: Pause
      done: The campaign is paused.
    campaign_action/resume:
      label: Resume
      done: The campaign has resumed.
    campaign_action/stop:
      label: Stop for good
      question: What has not left is cancelled, and the campaign cannot be resumed.
      done: The campaign is stopped.
    campaign_action/archive:
      label: Archive
      done: The campaign is archived.
    campaign_action/restore:
      label: Restore
      done: The campaign is restored.
    campaign_action/duplicate:
      label: Duplicate
      done: This is the copy.
