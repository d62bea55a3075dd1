package journal

// Kind says what happened. Each is worded in the catalogues, under "event".
type Kind string

// The kinds.
const (
	SpaceCreated     Kind = "space.created"
	SpaceVerified    Kind = "space.verified"
	HumanChanged     Kind = "space.human_changed"
	SettingsChanged  Kind = "space.settings_changed"
	PacingChanged    Kind = "space.pacing_changed"
	SpaceExported    Kind = "space.exported"
	SpacePaused      Kind = "space.paused"
	SpaceResumed     Kind = "space.resumed"
	ClosingRequested Kind = "space.closing_requested"
	ClosingScheduled Kind = "space.closing_scheduled"
	ClosingCancelled Kind = "space.closing_cancelled"

	SubscriptionChanged Kind = "subscription.changed"

	KeyCreated Kind = "key.created"
	KeyRotated Kind = "key.rotated"
	KeyRevoked Kind = "key.revoked"

	InboxCreated    Kind = "inbox.created"
	InboxUpdated    Kind = "inbox.updated"
	InboxDeleted    Kind = "inbox.deleted"
	InboxPaused     Kind = "inbox.paused"
	InboxResumed    Kind = "inbox.resumed"
	InboxSuspended  Kind = "inbox.suspended"
	InboxReinstated Kind = "inbox.reinstated"
	ReviewRequested Kind = "inbox.review_requested"

	RulesChanged        Kind = "inbox.rules_changed"
	Quarantined         Kind = "quarantine.added"
	QuarantineReleased  Kind = "quarantine.released"
	QuarantineDiscarded Kind = "quarantine.discarded"

	AppPasswordCreated Kind = "app_password.created"
	AppPasswordRevoked Kind = "app_password.revoked"
	SessionOpened      Kind = "session.opened"
	ConnectionCreated  Kind = "connection.created"

	CalendarSaved     Kind = "calendar.saved"
	CalendarCancelled Kind = "calendar.cancelled"
	CalendarInvited   Kind = "calendar.invited"
	CalendarAnswered  Kind = "calendar.answered"

	WebhookSet     Kind = "webhook.set"
	WebhookRemoved Kind = "webhook.removed"

	DomainAdded     Kind = "domain.added"
	DomainChecked   Kind = "domain.checked"
	DomainVerified  Kind = "domain.verified"
	DomainSuspended Kind = "domain.suspended"
	DomainRemoved   Kind = "domain.removed"

	DraftCreated  Kind = "draft.created"
	DraftEdited   Kind = "draft.edited"
	DraftApproved Kind = "draft.approved"

	MessageQueued       Kind = "message.queued"
	MessageCancelled    Kind = "message.cancelled"
	MessageDeparted     Kind = "message.departed" // its first attempt, which the quota counts; Detail is its lane
	MessageDeferred     Kind = "message.deferred"
	MessageUnknown      Kind = "message.outcome_unknown"
	MessageSent         Kind = "message.sent"
	MessageDelivered    Kind = "message.delivered"
	MessageBounced      Kind = "message.bounced"
	MessageFailed       Kind = "message.failed"
	MessageRejected     Kind = "message.rejected"
	MessageComplained   Kind = "message.complained"
	MessageUnsubscribed Kind = "message.unsubscribed"
	MessageAnswered     Kind = "message.answered"

	ThreadReceived   Kind = "thread.received" // any incoming message that is not a person's answer to ours
	ThreadReplied    Kind = "thread.replied"
	ThreadDeleted    Kind = "thread.deleted"
	ThreadClosed     Kind = "thread.closed"
	ThreadEscalated  Kind = "thread.escalated"
	ThreadReturned   Kind = "thread.returned"
	ThreadClassified Kind = "thread.classified"

	ContactSaved     Kind = "contact.saved"
	ContactDeleted   Kind = "contact.deleted"
	AudienceSaved    Kind = "audience.saved"
	AudienceImported Kind = "audience.imported"
	MemberRemoved    Kind = "audience.member_removed"
	AudienceDeleted  Kind = "audience.deleted"

	CampaignSaved     Kind = "campaign.saved"
	CampaignStarted   Kind = "campaign.started"
	CampaignPaused    Kind = "campaign.paused"
	CampaignResumed   Kind = "campaign.resumed"
	CampaignStopped   Kind = "campaign.stopped"
	CampaignCompleted Kind = "campaign.completed"
	CampaignArchived  Kind = "campaign.archived"
	CampaignRestored  Kind = "campaign.restored"

	SuppressionAdded   Kind = "suppression.added"
	SuppressionRemoved Kind = "suppression.removed"
)
