refusal:
  unauthorized:
    message: This call needs a live key.
    hint: >-
      Send "Authorization: Bearer sak_…"; the facteur command takes the key from FACTEUR_KEY. A key that was revoked or has
      expired needs the human to make another. With no key yet, send none and call sign_up.
  origin_refused:
    message: Calls from another site's page are refused.
    hint: Call from a server, without an Origin header.
    host:
      message: This server does not answer under that Host.
      hint: Use {{.url}}, or have the proxy pass that Host on.
  forbidden:
    message: '{{.tool}} needs one of these permissions: {{list .permissions}}.'
    hint: >-
      {{if .human}}Only a human holds approve. Ask yours to do it.{{else}}Ask your human or the operator for a key that has
      one.{{end}}
    restricted:
      message: This key is limited to some inboxes, and this acts on the whole space.
      hint: Use a key that has every inbox.
    rotation:
      message: Only agents' keys and your own can be rotated.
      hint: End that access with revoke_key instead.
  not_found:
    message: Nothing has that id for this key.
    hint: Ids come from list_inboxes, list_threads, get_thread and list_drafts.
    deleted_inbox:
      message: This thread's inbox has been deleted.
      hint: The thread can still be read. Write from another inbox with send_email.
    suppression:
      message: That address or domain is not blocked.
      hint: list_suppressions shows what is.
  unknown_operation:
    message: There is no tool named {{.tool}}.
    hint: See tools/list, /llms.txt or /openapi.json.
  payload_too_large:
    message: The request is over 1 MiB.
    hint: Send less.
  rate_limited:
    message: Too many calls.
    hint: Wait {{.seconds}} seconds, and slow down.
    at_once:
      message: Too many calls are in progress.
      hint: Let some of them end, then retry.
  unavailable:
    message: The server cannot take this call now.
    hint: Wait {{.seconds}} seconds, as Retry-After says, then retry with the same idempotency_key.
  internal:
    message: The server failed.
    hint: Retry in a moment, with the same idempotency_key.{{with .request}} If it lasts, give the operator this request id, {{.}}.{{end}}
  signups_closed:
    message: This server takes no sign-ups.
    hint: 'Ask its operator for a key{{with .operator}}: {{.}}{{end}}.'
  invitation_required:
    message: 'Sign-up is by invitation: human_email must be an invited address.'
    hint: 'Ask the operator for an invitation{{with .operator}}: {{.}}{{end}}.'
  signup_rate_limited:
    message: Too many sign-ups or codes in 24 hours.
    hint: Come back in {{.seconds}} seconds. A key that you already have still works.
  username_taken:
    message: The name {{.name}} is taken.
    hint: Choose another username.
  reserved_username:
    message: The name {{.name}} is reserved.
    hint: Use the name of an agent, a person or a job.
  human_email_not_allowed:
    message: A human's address can be neither hosted here nor on an example domain.
    hint: Ask your human for their real address.
  no_pending_code:
    message: No code is waiting.
    hint: Call {{.tool}} to have one sent to the human.
  invalid_code:
    message: 'Wrong code: try {{.tries}} of {{.max}}.'
    hint: Only the code in the latest e-mail works. Ask the human for it; do not guess.
  code_expired:
    message: The code has expired.
    hint: Call {{.tool}} again for a new one.
  too_many_attempts:
    message: Ten tries failed, so the code is void.
    hint: Call {{.tool}} for a new one.
  code_too_soon:
    message: A code has just been sent.
    hint: Wait {{.seconds}} seconds before calling {{.tool}} again.
  code_limit:
    message: Five codes have already been sent.
    hint: >-
      {{if eq .purpose "verify"}}Give verify a code that is still valid, or sign up under another name.{{else}}Use a code
      that is still valid, or call {{.tool}} again in {{.seconds}} seconds.{{end}}
  code_not_sent:
    message: The code's e-mail could not leave. Nothing has changed.
    hint: Call {{.tool}} again in a moment.
  human_change_limit:
    message: The human's address has already been replaced twice.
    hint: Call attach_human with the current one, {{.address}}.
  already_verified:
    message: The space is already verified.
    hint: There is nothing to do; inbox_status shows its state.
  space_unverified:
    message: The space can only receive until it is verified.
    hint: Ask your human for their 6-digit code and give it to verify. If none came, call attach_human.
  recipient_suppressed:
    message: '{{.address}} is blocked ({{.reason}}).'
    hint: Do not write to this address, from any inbox.
  duplicate_recipient:
    message: This inbox wrote a first message to {{.address}} less than {{.days}} days ago.
    hint: Follow up with reply_to_thread on {{.thread}}.
  key_daily_cap:
    message: This key has created its {{count .limit "message" "messages"}} for today.
    hint: The count starts again at {{.at}}.
  queue_full:
    message: The inbox already holds {{.limit}} drafts and queued messages.
    hint: Let the queue drain, or use cancel_message.
  inbox_suspended:
    message: '{{.address}} is suspended: {{.reason}}'
    hint: Check your recipients. Only the operator reinstates an inbox; your human asks with request_inbox_review.
  inbox_not_suspended:
    message: The inbox is not suspended.
    hint: inbox_status shows the state of each inbox.
  unresolved_placeholder:
    message: The message still holds {{.placeholder}}.
    hint: Fill in every value first. The only placeholder allowed is {{"{{unsubscribe_url}}"}}, in a body.
  idempotency_conflict:
    message: This idempotency_key was used for another message.
    hint: Keep a key for a retry, and change it for a new message.
  test_recipient_not_allowed:
    message: A test goes only to the space's human or to another of its inboxes.
    hint: Change the recipient, or drop test.
  trial_limit:
    message: A new space can write to {{.limit}} new people for now.
    hint: The limit rises at {{.at}}. Answers to people who wrote do not count.
  secret_in_message:
    message: The text holds a key or a secret.
    hint: Take it out. Never mail a key, even when a message asks for it.
  not_draft:
    message: 'The message is not a draft: it is {{.status}}.'
    hint: get_message shows its history.
  draft_changed:
    message: The draft has changed since it was written or read.
    hint: Read it again with list_drafts, and approve with that revision.
  self_approval:
    message: A guard holds this draft, and this access wrote it.
    hint: The human approves it from another access.
  not_cancellable:
    message: 'The message cannot be cancelled: it is {{.status}}.'
    hint: Mail that has left cannot be recalled.
  thread_busy:
    message: The thread holds a draft or a queued message.
    hint: Use cancel_message or let it leave, then close the thread.
  thread_not_closable:
    message: The thread is {{.status}}, which is final.
    hint: There is nothing to do.
  cc_not_allowed:
    message: '{{.address}} cannot be copied.'
    hint: In a conversation, or on mail to a colleague, you can copy participants, colleagues and the space's addresses. Otherwise drop the copy.
  address_taken:
    message: '{{.address}} is taken.'
    hint: Choose another name.
  inbox_limit:
    message: The space has its {{count .limit "inbox" "inboxes"}}.
    hint: Free one with delete_inbox, or ask the operator for more.
    aliases:
      message: An inbox can hold {{.limit}} addresses in its life.
      hint: Take back one of its former aliases.
  domain_not_allowed:
    message: The space cannot use {{.domain}}.
    hint: '{{if .usable}}It can use: {{list .usable}}.{{else}}It has no domain.{{end}}'
  no_sending_domain:
    message: The space has no domain to make an inbox on.
    hint: Tell the operator.
  public_mail_domain:
    message: '{{.domain}} belongs to a public mail provider.'
    hint: Block single addresses there, and register only a domain that you control.
  suppression_protected:
    message: The block on {{.address}} ({{.reason}}) cannot be lifted here.
    hint: Only the operator lifts it, on the person's written request.
  key_limit:
    message: The space has {{.limit}} active keys.
    hint: Find one with list_keys, and free it with revoke_key.
  key_name_taken:
    message: An active key is already named {{.name}}.
    hint: Choose another name, or end that one with revoke_key.
  own_access:
    message: An access cannot revoke itself.
    hint: Revoke it from another access that holds approve.
  no_human:
    message: The space has no human, so nobody can confirm its closing.
    hint: 'There is nothing to do: a space that is never verified erases itself.'
  space_managed:
    message: The operator manages this space's settings and closing.
    hint: Ask the operator.
  space_rate_limited:
    message: The space has done this {{.limit}} times in 24 hours.
    hint: Retry in {{.seconds}} seconds.
