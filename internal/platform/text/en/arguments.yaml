refusal:
  invalid_argument:
    body:
      message: The body is not one JSON object.
      hint: 'Send the arguments as {"name": value}.'
    encoding:
      message: The body is not in UTF-8.
      hint: Save or send the JSON as UTF-8.
    unknown:
      message: '{{.param}} is not an argument of this tool.'
      hint: '{{if .accepted}}It accepts: {{list .accepted}}.{{else}}It takes none.{{end}}'
    missing:
      message: '{{.param}} is required.'
      hint: 'This tool accepts: {{list .accepted}}.'
    confirm:
      message: '{{.param}} must be true.'
      hint: This cannot be undone. If you mean it, pass confirm = true.
    value:
      message: '{{.param}} has a value that cannot be used.'
      hint: See the tool's schema.
    type:
      message: '{{.param}} has the wrong type.'
      hint: It must be a JSON {{.type}}.
    choice:
      message: '{{.param}} is not one of the accepted values.'
      hint: 'Use one of: {{list .choices}}.'
    pattern:
      message: '{{.param}} has the wrong form.'
      hint: It must match {{.pattern}}
    id:
      message: '{{.param}} is not an id of the form {{.prefix}}_ and 32 hexadecimal digits.'
      hint: 'Copy it whole from a result{{with .source}} of {{.}}{{end}}.'
    blank:
      message: '{{.param}} is empty.'
      hint: Give it a value.
    max_length:
      message: '{{.param}} is too long.'
      hint: It takes {{.max}} characters at most.
    max_items:
      message: '{{.param}} has too many items.'
      hint: It takes {{.max}} at most.
    minimum:
      message: '{{.param}} is too small.'
      hint: The least is {{.min}}.
    maximum:
      message: '{{.param}} is too large.'
      hint: The most is {{.max}}.
    nul:
      message: '{{.param}} holds a NUL character.'
      hint: Take it out.
    line:
      message: '{{.param}} holds a line break or a control character.'
      hint: Write it on one line.
    address: &address
      message: '{{.param}} is not one mail address.'
      hint: Write it like name@example.org, with no accent before the @.
    recipient: *address
    target:
      message: '{{.param}} is neither an address nor a domain.'
      hint: Write name@example.org, or @example.org for a domain.
    domain:
      message: '{{.param}} is not a domain name.'
      hint: Write it like mail.example.org, with no @ and no https://.
    day:
      message: '{{.param}} is not a day.'
      hint: Write it as YYYY-MM-DD.
    time:
      message: '{{.param}} is not an ISO 8601 time.'
      hint: Write it like 2027-01-04T09:30:00+01:00. Without an offset, it is in the space's time zone.
    past:
      message: '{{.param}} is in the past.'
      hint: Give a time to come.
    timezone:
      message: '{{.param}} is not a time zone.'
      hint: Use an IANA name, like Europe/Paris or America/New_York.
    schedule:
      message: '{{.param}} is not a schedule.'
      hint: Write closed, or whole hours from 6 to 22, like 9-18 or 8-12,14-18.
    cursor:
      message: '{{.param}} does not come from this tool.'
      hint: Pass the next_cursor of the previous answer, unchanged.
    exclusive:
      message: '{{.param}} cannot go with {{.other}}.'
      hint: Pass one of the two.
    name:
      message: '{{.param}} holds a character that a name cannot.'
      hint: Use letters, digits, spaces, hyphens and apostrophes.
    username:
      message: '{{.param}} does not make a valid address.'
      hint: Use letters, digits, hyphens and underscores, with single dots between them.
    shared_name:
      message: '{{.param}} has the wrong length for the shared domain.'
      hint: A name there has {{.min}} to {{.max}} characters.
    attached:
      message: '{{.param}} cannot be set on an attached mailbox.'
      hint: Its provider decides which addresses it has.
    invitation:
      message: The draft in {{.param}} carries a calendar event, which its text must keep describing.
      hint: Cancel it, and change the event with save_calendar_event.
    no_addressee:
      message: The thread in {{.param}} has no address to answer.
      hint: If you know one, write to it with send_email.
