// Made-up support requests, so that the view has something to search.
export const SAMPLE_LIST = `Refund my order
I want my order refunded
Request a reimbursement
Reset password
Resetting my password
Forgot my login details
Account is locked
Change delivery address
Change the address for delivery
Where is my parcel?
Track my shipment
Package arrived damaged
The package arrived damaged
Cancel subscription
Cancel my subscription
End my membership
Update credit card
Payment was declined
Charged twice this month
Download an invoice
App crashes on startup
The app crashed at startup
Wifi keeps disconnecting
Turn on notifications
Turn off notifications
Dark mode
Delete my account
Talk to a human
Opening hours
Discount for students`;
