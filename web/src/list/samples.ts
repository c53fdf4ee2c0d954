// Made-up support requests and help articles, so that each job has something to show.
export const REQUESTS = `ID,Message,Team
101,I want a refund for my order,Billing
102,Where is my parcel?,Delivery
103,I forgot my password,Accounts
104,The app crashes on startup,Technical
105,I was charged twice this month,Billing
106,My package has not arrived,Delivery
107,I would like a refund for my order,
108,Cannot sign in to my account,Accounts
109,The app crashed at startup,
110,Order 4411 arrived damaged,
111,Order 4412 arrived damaged,
112,Please send me the invoice,
113,Track my shipment,
114,How do I reset my password?,
115,how do i reset my pasword,
116,The screen freezes after the update,Technical
117,My credit card was declined,
118,Change the delivery address,
119,Please change the delivery address,
120,My account is locked,
121,Turn on notifications,
122,Turn off notifications,
123,The courier left the box outside,
124,Why is my bill so high?,
125,Change my username,
126,The app is very slow to load,
127,I need a receipt for my payment,
128,When will my order be shipped?,
129,The login code never comes,
130,Error message when I open the app,`;

export const ARTICLES = `Getting a refund
Tracking a parcel
Resetting your password
If the app crashes
Invoices and receipts
Damaged orders
Changing your delivery address
Declined card payments
Unlocking your account
Notification settings
Signing in`;
