# What each list signals is in cues.py, and how a phrase is written is in phrases.py.
groups:
  account: a/c ac acc acct account accounts wallet savings checking <account>
  holding: a/c ac acc acct account accounts wallet savings checking <account> card <card> balance
  card: card creditcard onecard bobcard cc <card>
  sent: sent paid transferred transfered remitted
  payment: payment payments pymt pmt repayment
  bill: bill dues due outstanding statement
  premium: premium emi instalment installment fee fees donation
  paper: invoice link application dispute request complaint quote quotation estimate reminder enquiry query bill certificate
  period: week month quarter year fortnight cycle
  taken: debited deducted charged credited processed paid sent received completed transferred
  pot: pot pots jar vault space goal saver stash piggybank safebox owealth
  deposit: fd rd ppf efd mod
  wallet: wallet ewallet purse fastag
  filled: loaded reloaded topped topup funded recharged refilled
  income: salary wages wage pension stipend payout cashback refund remittance deposit transfer subsidy scholarship
  bank_charge: charge charges chg chgs chrg chrgs fee fees penalty
  mandate: mandate emandate autopay umn umrn instruction subscription

went_out: |
  debited, deducted, spent, paid, sent, withdrawn, withdrew, charged, billed, purchased, bought
  swiped, dispensed, invested, recharged, remitted, donated, levied, recovered, collected, repaid
  debit'd, dr'd, debted, w/d, wdl, drawn, autodebited, cashed out, you|you've have? transferred|transfered
  was|been|is used, used at|for|on, card|<card>|<amount> used, thank you for using .. $card .. for|at <amount>
  has? left your, went to, taken from|out, took <amount>, out of your? $holding
  dr from, withdraw <amount> from, made a <amount>, made a purchase|payment|transaction
  on its way to, <amount> has? reached <name>, has reached <name>
  credited|deposited .. to|in|into the? beneficiary|beneficiary's|payee|recipient|benef|receiver
  beneficiary|payee|recipient .. credited|received, credited to <name> .. .. from your, transfer|neft|imps|rtgs|your .. .. credited to <name> on|at|via
  <name> has received <amount>
  received .. from your, received|got your .. $payment|premium|emi|instalment|installment|donation|contribution
  your .. $payment|premium|emi|instalment|installment .. .. received
  $payment|premium|emi|instalment|installment .. .. received for|towards|against|by|with
  received .. $payment|premium|emi .. .. for|towards|against your, received .. towards|against
  received $payment .. .. for|towards|against <phone>|<id>|<account>, we have? received .. $payment|premium, we've received .. $payment
  thank|thanks you? for your|the? .. $payment|paying|purchase|shopping
  cheque|chq|check .. .. cleared|passed|honoured from|in your, issued by you .. cleared
  credited .. .. $account of <name>, left your? $account, <amount> off .. $account, ^<amount> out, <amount> .. covered by
  $mandate .. .. executed, reserved for purchase
  received online? by <name>
  $premium of? <amount> .. .. received, $payment|$premium .. .. received .. policy|loan|invoice
  received .. .. for|towards|against .. policy|booking|invoice|consumer, has|have been paid your
  remittance .. is ready for
  credited and your .. debited, credited to <phone> <name>, chrg|charge .. .. placed on
  fee|fees|charge|charges|penalty .. .. applied|assessed|imposed
  cleared|settled using|via|with, redeemed at, debiting, was|been cut|drawn, you|you've have? made|done|completed a? .. $payment|purchase|txn|transaction
  $account .. down|reduced|decreased by <amount>
  cheque|chq|check .. .. cleared from
  $payment of <amount> to <name> .. .. received
  gone|went|going out of|from, went from, <amount> has? gone to, came|come out of, pulled|drafted|docked|withheld from
  $payment|premium|emi|rent|fee|fees .. .. is|are now? with us|<name>, received ~ with thanks, acknowledge|acknowledged ~ receipt|$payment
  transfer|neft|imps|rtgs|remittance|$payment .. .. delivered to <name>, transfer|remittance .. .. been|was picked|collected
  cheque|chq|check .. cleared your, cheque|chq|check .. honoured|honored|encashed, you|you've tipped|gave|gifted|contributed|settled
  credited|received|adjusted|applied .. to|in|into|against your? ~ loan $account, ^your? recharge .. credited, autopaid, you|you've ~ ~ for <amount> at <name>
  <name> got|received your <amount>, was|been renewed for <amount>, was|been tapped, units .. allotted, mobile|number|phone|line ~ topped up
  transfer|remittance .. to <name> .. delivered, gold|units|shares|pack worth <amount> added, handed|given out
  we|we've have? took|taken your? <amount>, $payment|$premium .. adjusted|realised|realized|appropriated
came_in: |
  credited, received, recieved, rcvd, recd, deposited, refunded, reversed, disbursed, cr'd, landed
  added to|in|into, been added, <amount> added, arrived in|into, came in, paid in|into, money in, returned to, returned <amount>
  is|are back in|on, you|you've have? got <amount>, cr to|in
  $sent you, $sent .. to you, $sent .. .. to|into|in your .. $account
  give <amount> cash to, loaded with|to|into|in, $payment .. received from <name>|<phone>|<upi>|<number>
  received a? $payment .. from <name>|<phone>|<upi>|<number>
  interest|dividend .. paid|earned, $account .. gets|got <amount>, <amount> in to|into, <amount> has? reached your, we got <amount>
  $sent .. your way, redemption|maturity|claim .. .. paid|settled, loan ~ ~ paid out|into
  $payment received for <amount> from, refund .. .. processed|issued|completed|successful
  transferred to $account .. from <name>
  cheque|chq|check .. .. deposited and? cleared in|into your, paid to cheque|cheq|savings|current|checking $account
  cashed in
  salary|pension|cashback|refund|money .. is now? in your? .. $account
  debited and your .. credited, deposit|funds .. is|are now? available in
  released|remitted .. to|into your .. $account, money|funds|cash added, reimbursed, recredited, re credited, reverted to
  $account .. up|increased by <amount>
  <name>|<upi>|<phone> has|have just? $sent|loaded|added|gifted <amount>, $sent by <name>|<upi>|<phone>, has|have? hit|entered your .. $account
  $income|from|by .. .. is|are now? available? in ~ ~ $account, cleared|realised|realized in|into, cheque|chq|check .. .. realised|realized
  settled|moved|pushed to|into|in your ~ $account, loan|$income .. .. released to|into, loaded <amount> to|into|in, come|came into, has|have come in
  $income .. .. arrived|reflected, you|you've have? been paid|sent, you were paid|sent, cheque|chq|check .. .. deposited .. cleared
  funded with <amount>, put|given|gave ~ back, returned ~ <amount>, ^<amount> from .. is|has here|arrived, $sent <amount> to|on|via your ~ qr|store|shop|till|business
  <name> has? topped up your
  paid to $account .. from <name>
moved: |
  transferred, transfered, moved, posted, trf, trfd, topped up, settled
  swept, shifted, t fer, xfer, tfr, stashed, set|put aside, reloaded, applied <amount> from
  parked
outgoing: |
  debit, dr, $payment, purchase, withdrawal, withdrawl, withdraw, spend, charge of|at|on|to, <amount> charge at|on|to|with, pos, atm, recharge
  cash out, cashout, send money, money out, outward, outgoing, airtime, paybill, billpay, fare, toll
  emi, premium, instalment, installment, sip, standing order, direct debit, order of|for|worth
  fee|fees|tax charged
  transfer out, wallet load
  auto debit, ecs, nach
  outflow
  retail, cash advance|wdl|wd, pur, purch, authorization|authorisation of|for? <amount>, e commerce, ecom, pre auth, <amount> reserved
  ^hold <amount>
incoming: |
  credit, cr, deposit, salary, pension, payroll, dividend, cashback, refund, reversal, inward
  incoming, cash in, cashin, interest, payout, redemption, atm|cash deposit, incoming|inward $payment
  $payment .. from <name>, salary|interest|dividend|pension $payment
  transfer in <amount>, receive <amount>, maturity proceeds
  wages, stipend, subsidy, settlement
  inflow, payday
  scholarship
  credit voucher, replenishment, <amount> in from, funds in
transfer: transfer, transaction, txn, trx, trxn, tran, remittance, imps, neft, rtgs, upi, ibft, ach, top up, topup
not_movement: |
  credit|debit card|cards|limit|lmt|line|score|facility|report|bureau|union, dr|cr card, atm card|pin
  available|avl|avail credit, credit available, payment|payments bank, no $payment|charge, interest rate|free
  statement|stmt|bill|invoice|otp|code|link|pin|password|receipt|details|email .. .. sent
  sent .. to|on your? registered|email|mail|mobile|address|<email>, sent you a? request|link|message|reminder
  received a? your? .. request|application|complaint|order|feedback|query, request .. received
  spent today|this|so, total spent|paid, last $payment|transaction|txn, pre|post paid, amount paid by due
  fixed|recurring|term|security deposit, $payment method|link|option|options|mode, dr <name>
  transaction|txn|transfer|withdrawal|purchase|spend|atm|pos limit|limits|cost|fee, cash on delivery
  payee|beneficiary .. added, $card ~ was|been added, points .. credited|added|earned, be used
  to|can|may now? spend
  last $payment received|made|paid|of
  ^your|an|a|the? loan|$payment|refund|new? $paper <refid>|<id>? for|of|from .. .. sent|received, received a|an|your .. $paper
  dispute|complaint .. txn|transaction
  received for clearing|collection
  sent|shared|raised you? a|an|the ~ $paper, to withdraw <amount> from, stop $payment, $payment request|reminder
  drawn by|on <name>, $payment|txns|transactions collected

done: |
  successful, successfully, success, succeeded, completed, complete, processed, confirmed, approved, done
  accepted, executed, was|been|$payment made, went through, posted, thank|thanks you? for .. $payment|using
  was|been|is authorised|authorized|cleared|effected|performed|recorded|placed, occurred, is success
  $payment|transfer .. is through, purchase|txn|transaction|charge .. .. was|been|is noted|detected|logged|incurred, gone through
failed: |
  declined, decline, failed, failure, unsuccessful, rejected, denied, bounced, dishonoured, dishonored
  insufficient, not|never been? be? yet? $taken|successful|approved|authorised|authorized|made|honoured
  wasn't|hasn't|haven't|isn't|weren't been? $taken|successful|approved
  could|can|did not, couldn't|cannot|didn't be|go|process|complete|approve, unable to, nothing .. $taken
  timed out, unpaid, cheque|chq|check|ecs|nach .. .. returned
  was|been blocked|stopped, no money|amount|credit|funds .. $taken|made, do|does not have enough|sufficient
  not enough, attempt, attempted, incorrect|wrong|invalid pin|cvv|otp|expiry, exceeds your? available balance
  $payment|transaction|txn|transfer|order|$mandate|booking .. .. cancelled|canceled, not yet? received|paid
  we|we've have? stopped|blocked|prevented|held, didn't|did not? work, not|never received|reached
  refused, aborted, not permitted|allowed|possible|accepted|supported|enabled, limit exceeded|breached, shortage, lack of
  couldn't|cannot|can't|won't|didn't ~ take|collect|charge|debit|send|pay|make|verify|authorise|authorize|confirm|clear, unsuccessfully
  stop $payment, $payment stopped, cheque|chq|check .. .. stopped, a|an problem|issue|error with, problem|trouble|error processing|taking|collecting, missed ~ $payment|$premium
  $mandate .. .. .. deleted|stopped|terminated|discontinued|suspended|removed, voided, $payment|request|transfer|link .. .. expired|lapsed, went wrong
  $payment|purchase|txn|transaction|transfer .. .. stopped|flagged|skipped|abandoned, exceeds|exceeded your|the ~ daily|online|card|credit|monthly|permitted limit
future: |
  will, shall, would be, we'll, you'll, it'll, to be, going to, scheduled, upcoming, about to, expected, estimated
  gets|get $taken, once, only if|after, being processed, in process|progress, under process|review, is|are|still pending, pending for|on|since|approval|amount|$payment|bill|dues, awaiting
  refund|reversal .. .. initiated, initiated .. refund, on hold, blocked for|in, lien
  $mandate|facility .. .. .. created|registered|revoked|activated|paused|modified|set|setup|enabled|registration
  created|registered|revoked|set|activated .. $mandate, limit .. .. .. increased|changed|enhanced|updated|revised|reduced, limit .. .. set to|at|as
  can|may be, sent for clearing, to complete|finish|proceed|verify|authorise|authorize|confirm
  must|should be, $taken only if|when|after|once, needs|need to
  coming up, refund|reversal|order|cashback .. .. on its|the way, should reach|reflect|arrive|appear|show, awaits, is|are being, is|are set to|for, yet to be
  converted to|into .. emi|emis|instalments|installments, out for delivery, payee|beneficiary .. .. added|registered|activated
  to maintain|continue|activate|reactivate|enjoy|qualify, pending execution|confirmation|authorisation|authorization|verification, in principle, matures, maturing
  pre debit, predebit, renews, is|are set up for, hold .. .. released|removed, in the next <number>
  $mandate .. .. .. is|been approved|accepted|active, falls on, is|are planned|queued|submitted|lined, yet to
  emi conversion, received|presented|lodged for clearing|collection, is coming
  request to|for .. .. received|registered|submitted|placed
  needs|need|requires|require|waiting ~ approval|confirmation|authorisation|authorization|verification|attention|action|pin, slated, positive pay
  pre authorisation|authorization|auth .. .. released, to allow|accept|validate|authenticate, enter your ~ pin
  under investigation|verification|dispute, by entering, is now in <number> emis|instalments|installments
  nach|enach ~ registered, order .. .. pay|cash|payable on delivery
request: |
  requested, requesting, requests, is asking, collect|payment|money request, request from|for, a request
  approve, on approving, please|pls|kindly pay|approve|send|transfer|recharge|maintain|deposit|clear|make|keep
  did you make|try|attempt|use|authorize|authorise|just, was this|that you, reply yes
  request of|to <amount>|pay, $payment link, sent|shared|raised you? a|an ~ invoice|bill, update your ~ card|$payment|billing|details
  ^confirm|authorise|authorize|verify|accept|complete the|this|your|a? $payment|purchase|txn|transaction|transfer|withdrawal
due: |
  is|are|was|now|falls|falling due, due on|by|date|today|tomorrow|in|for|dt, $payment|invoice|bill|emi|rent|fee|premium due
  overdue, past due, reminder, pay by|before|now, payable, statement|stmt|bill|invoice .. .. generated|ready
  expires, expiring, expire, renew, to avoid, maintain|ensure|keep sufficient|adequate, is|are outstanding
  yet to receive|pay, mini statement
  total|min|minimum amt|amount? due .. .. min|minimum, keep .. ready, balance enquiry|inquiry, statement of
  before <number>, last date, is|are applicable, w e f
  last <number> txns|transactions, total credits|debits, tds|interest certificate, statement for
  received your dispute|complaint
  is valued at, portfolio .. is|stands
offer: |
  offer, offers, get, win, won, earn, avail a|an|now|the|instant, ^claim, to|and claim, claim now|it|your|here|at|before|today, apply, eligible, pre approved, preapproved, pre qualified
  up to, upto, % off|cashback|discount|back, <amount> off, flat <amount>, discount, coupon, voucher, promo, use code
  t&c, tnc, tc apply, hurry, limited time|period, sale, shop|buy|book|order|play|join|register|download|invest|recharge now
  starting|starts at|from, enjoy, unlock, grab, bonus, lucky, prize, save, loan .. approved|ready|waiting
  or more, and above, ^spend, ^pay, refer, chance, just <amount>, at just|only, valid till|until|for
  click|tap .. to avail|apply|claim, tap|click away
  ^convert|turn|split|switch|upgrade|boost|treat|start|open|try|invite|activate|redeem|borrow|shop|buy|book|invest|explore|discover your|a|an|the|now|for|with|any|<amount>
  your recent spend|spends|purchase|transaction|txn .. .. emi|emis, easy emi|emis, no cost emi, you can|could now? transfer|withdraw|borrow|send|spend
  instant cash|loan, lowest, low|zero interest|emi, good news .. limit, limit can
  <amount> or above|higher
  lottery, jackpot, rummy, casino, winnings, withdraw|redeem|collect|login|verify it? now, login|log|click|tap|register ~ to collect|withdraw|receive|get|redeem
  ^shop|buy|order|redeem|use it? before|by|today|now, loan .. .. in <number> min|mins|minutes|hours|seconds
code: |
  otp, one time password|passcode|pin|code, onetime password, passcode, otac, tac, mtan, secret|secure|security code
  verification|authentication|authorisation|authorization|confirmation|login|activation|access code|pin
  your code, code|pin is, is the|your .. code|pin|password, this code, use|enter <otp>|<number>|<refid> to|as|for
  <refid>|<number>|<otp> verifies|authorises|authorizes|confirms|approves|authenticates|validates|completes, cardless .. .. token <refid>|<number>|<otp>
  use|enter|type|key|input in? <otp>|<number>|<refid> on|at|in|when|within, keep it|this secret|confidential|private, don't|dont|not|never tell anyone
  safekey, securecode, ^<refid>|<number> use
aside: |
  if, in case, not you|u|yours, wasn't you, not done|initiated|made|authorised|authorized by, didn't do|make|authorise|authorize
  never share|disclose|give|ask|asks|reveal, do not share|disclose|reveal, don't|dont share|disclose, beware, fraud
  to block|report|dispute|stop|unsubscribe|opt|freeze|convert|raise|know|check|view|reverse|cancel, sms block*|blk*
  for dispute|disputes|queries|query|help|assistance|details|more|any|support|enquiries|inquiries|complaints
  call|contact|ring <phone>|<number>|us, dial, helpline, ignore, disregard, convert this|it|to|into, amount you can
  download .. app, std msg, msg data rates
  subject to, will|would never
  scam, fake, messages|sms|calls saying|claiming, std carrier, reply y|n|no
not_status: |
  due to, toll free, request .. .. .. .. processed|completed|executed, as requested, next .. due, next .. due on|date|by
  without otp|pin, no otp|pin, get help|details|receipt, feel free, interest free, free of, auth|approval code
  <amount> off .. $account, get .. app
  failed|declined transactions|payments|txns
  rates|charges|chrgs|fees may? apply
  decline|declined|bounce|return|failure|dishonour|rejection $bank_charge
  request of|for <amount> .. .. .. processed|completed|executed|successful

refund: |
  refund, refunded, reversal, reversed, rev, rvsl, chargeback, credited|is|are back, returned to|<amount>
  reverse transaction|txn
  upi ret, for|towards|against .. failed|declined
  purchase|payment cancellation|return, cancellation of purchase|payment
own: |
  between your own? accounts, own $account, your own, self transfer, to self, from your .. .. to|into your .. $holding
  wallet|fastag .. top up, wallet|fastag .. .. topped up, wallet topup, added .. wallet .. from|using|via
  added|adding money, fixed|recurring|term deposit .. opened|booked|created, fd|rd .. opened|booked|created
  to|from your? m shwari, to|from your saving|savings pot|vault|space|goal, sweep, upi lite top, top up .. upi lite
  added|loaded|transferred .. upi lite, to your ~ savings|checking ~ <account> was sent
  from .. .. to|into your? rd|fd|ppf, rd|ppf instalment|installment, wallet from your linked? .. $account|$card|bank
  sb|savings .. rd|fd <account>
  added|loaded .. balance|wallet using|via|from .. $card|$account
  between your ~ ~ accounts|wallets|cards|pots, between accounts, inter account transfer .. your, swept, autosweep, sweepin, own transfer, me to me
  from ~ savings|checking|current|cheq|cheque|chequing ~ to|into ~ savings|checking|current|cheq|cheque|chequing, add money .. from|via|using ~ bank|card
  transfer|moved|saved to|into your? ~ savings .. from ~ checking|current, saved to|into|in your ~ savings, autosave, bank to wallet, wallet to bank
  from ~ ~ wallet to your ~ a/c|account|bank, you|you've added|deposited <amount> to|into your .. with|using|via|from ~ $card, forex|prepaid|travel $card ~ $filled .. from
  ^moved|transferred <amount> to savings
  pay|repay|repaid|clear .. .. overdraft|fuliza, overdraft|fuliza repayment
card_bill: |
  $card $bill .. .. paid|settled|cleared|received|$payment, credit $card bill? $payment, cc $payment|billpay|bill, creditcard $payment
  towards|against your? .. credit? $card, $sent|$payment|moved|applied .. .. to|into your .. credit $card
  $payment|paid .. for|of your .. credit $card, $payment .. .. received|credited .. on|to|for|in your .. $card
  applied to .. $card, your card bill, card account, cred club, card repayment, paid .. $card bill
  from .. .. to your credit $card, $payment .. posted to your? .. $card
  $payment .. for your .. $card
  $payment .. posted to .. $account ending
  $payment .. for card <card>
  credit $card .. via|through|on cred
  to settle|clear|repay|pay off? .. credit $card, dues|outstanding|bill on|of|for ~ ~ credit $card, $payment of? <amount> to your ~ $card
  $payment|paying|paid .. against|towards|for your ~ ~ statement, $payment .. pay later .. $bill|received, $payment .. paylater|bnpl .. $bill|received
  deposited to|into|in your ~ credit|covered $card
  autopay|autodebit|debit .. for|of your ~ ~ credit $card
  <amount> received for|on your? ~ credit $card
  paying <amount> to|towards your ~ $card, received your .. $payment for $card ending
credit_card: |
  credit card, creditcard, cc, cr card, cardmember, sbi card, bobcard, onecard, available|avl|avail credit? limit|lmt
  covered card
card: card, visa, mastercard, rupay, amex
payment: $payment, paid, bbps
reward: cashback, cash back, reward, rewards, interest credited|paid|earned, waiver, waived
at_shop: at <name>|<upi>, purchase, spent, pos
to_owner: to|into|in your .. $account, into <account>|$account, to you
from_owner: from|frm|fr $account, from your, from .. bank $account, from savings|current|checking

owed: |
  outstanding, outstanding balance|bal|amount|amt, total|min|minimum|amount|amt due|dues, loan|card|statement balance
  spent today, so far, above|over|exceeds|exceeding the|your?, more|greater than, minimum|min balance|bal
  with a total
  to|can|may now? spend, up to
  points worth, total spend|spends|spent, this month|week
  below your|the?
  amt due, value as on|of, portfolio|holding value, last $payment received|of|was?
  uncleared|unclear amount|amt|funds?, threshold of?
  as low as
net: net, net amount
included: incl, including, includes, inclusive, of which
other_account: beneficiary, payee, recipient, benef, remitter, sender, for account|acc, linked to mobile, bought|purchased for
source: from, frm, by a/c|account|acct
destination: to, into, towards
reference: ref, refno, reference, utr, rrn, txn, trx, trxid, txnid, tid, transaction, receipt, confirmation, id, order, cheque, chq, conf, code, upi, imps, neft

formal: |
  dear customer|user|member|cardholder|cardmember|parent|client|subscriber|valued|guest
  debited, credited, txn, trxn, avl, avbl, t&c, helpline, kyc, unsubscribe, mandate, autopay, alert
  your order|parcel|package|subscription|policy|booking|plan|statement|recharge|transaction
  available|new|current|updated balance, reply|text|txt stop|help, ^not you, do not share, never share
  % off, thank you for using|banking|shopping|choosing
business: |
  a/c, acct, ref, deducted, withdrawn, successfully, transaction, invoice, receipt, statement, payment
  dispatched, shipped, delivered, delivery, booking, order, tickets, ticket, recharge, refund, refunded
  otp, valid, customer, premium, emi, pnr, upi, neft, imps, rtgs, pos, cashback, verification, <url>
  your account|card|bill|request|loan|wallet|balance|salary|appointment|remittance|transfer, has|have been, successful, confirmed
  purchase|transfer|bill|deposit|withdrawal|charge of|for <amount>, you|you've have? just? received|sent|paid|spent <amount>
  trace no|number, trans|transaction|txn id, trxid, utr, rrn, has|have cleared
personal: |
  i, i'm, i'll, i've, i'd, im, me, my, mine, let's, lets, ^ya, see ya, ^ok, ^did, yeah, yep, nah, okay, lol, haha, omg, btw, thx, idk
  bro, dude, mate, buddy, babe, honey, darling, mom, mum, mummy, dad, papa, sis, love you, miss you, see you, gonna, wanna
  he, she, he's, she's, he'll, she'll, him, his, her, can|could|will|would|did|have|are you|u, can|shall|should we, owe, owes
  ^sent|paid|transferred you|u, ^just sent|paid|transferred|got, you back, let me, tonight, ^got the|your|it, ^thanks for the
  hasn't|haven't, wants, ^need, urgently, ^please|pls|plz send|transfer
  your|my|each share, per head|person, <amount> each
  ^got <amount>
  ^hey
  they, them, that's
greeting: dear, hi, hello, hey, thanks, congratulations, congrats, namaste
not_refund: tax|itr|itd|itdtax|hmrc|irs refund
penalty: charges, charge, chgs, chrg, fee, fees, penalty
to_other: to a/c|ac|acct|account|<account>|<phone>|<upi>|beneficiary|mobile
and: and
not_own: |
  towards|against .. debit|prepaid|gift|metro|forex card, towards|against .. $card .. charges|charge|fee|fees|emi
  fee|fees|charge|charges .. .. applied
  via|using|with|from a? gift card|voucher
owners: your, debited|charged to
atm: at|via|from|on .. atm, atm withdrawal|wdl|wd|cash|at|in, withdrawn .. .. $card .. at
not_reference: mandate, umn, umrn, atm, agent, terminal, till, paybill, subscriber, consumer, meter, policy, loan, ifsc, connection
same_sum: it, the|this amount|money|same|sum|funds|transaction|txn|$payment, ^amount|amt|money, your transaction|txn|$payment|transfer
tally: |
  spent|spend|spends|paid|saved|earned|received <amount> .. .. this|last|past $period, spent <amount> .. so far|till
  this|last $period you|you've|your .. <amount>, <amount> across <number>, <amount> in|on|over <number> transactions|txns|payments|purchases
handover: delivery, deliver, delivered, courier, parcel, package, pickup, pick up, driver, rider, ride, trip, captain, technician, check in, locker, collect, collection
you: you, your, you've, u, ur, yr
somebody: we, we've, they, the, our, someone, somebody, everyone, uncle, aunty, boss
copula: is, are, was, were, has|have been
remark: desc, des, description, remark, remarks, rmk, rmks, narration, narr, info, memo, particulars, purpose, message, msg
party: by, for, for your, on, at, in, to, from, towards, with, name
recurring: emi, premium, instalment, installment, sip, subscription, membership, renewal, $mandate, rent
savings: |
  to|into|in|from your ~ $pot, to|into|from savings|saving $pot, into|your|new $deposit, $deposit <account>|no|a/c|booking|closure|proceeds
  fixed|recurring|term|time|flexi deposit, to|into|from ~ td <account>, round up|ups .. saved|savings, sukanya
  to|into your ~ pocket
top_up: |
  $wallet ~ ~ $filled, $filled up? your ~ $wallet, $filled|top .. to|in|into|of|for your? ~ $wallet, your ~ $card ~ reloaded
  recharge .. to|for|of|on your? ~ fastag, topped up .. in|to|into ~ ~ balance, topped up your ~ balance
  added ~ to|in|into ~ ~ $wallet|balance .. using|via|with|through
earnings: |
  interest, int, dividend, profit, salary, wages, pension, payroll, tds, tax, subsidy, allowance, employer, commission, claim, disbursed, disbursement
  payout, settlement, proceeds of sale
  scholarship, stipend
bill: bill, policy, loan, consumer, electric*, broadband, postpaid, fibre, fiber, gas, water, utility, insurance, tuition, dth, meter, subscription, plan
acknowledged: |
  we|we've have? ~ received|got, thank|thanks you? for your|the? ~ $payment|paying, your ~ $payment .. .. received|posted|applied
  $payment received ~ thank|thanks, your bill $payment
you_received: you|you've have? just? received|got
by_card: using|with|via|through|by|from your? ~ ~ $card
estimate: roughly, approx, approximately, equivalent to?
handed: $sent
returned: bounced, bounce, dishonoured, dishonored, returned, unpaid
reversal: reversal, reversed, rev, rvsl, reverse, failed, declined, unsuccessful
instalment: emi, instalment, installment
converted: converted to|into .. emi|emis|instalments|installments, emi conversion, is now in <number> emis|instalments|installments
closed: |
  $account|$card .. is|was|been now? closed|terminated, closed your ~ $account|$card, closure of your? ~ $account|$card .. processed|completed|complete
pension_fund: |
  pf|epf|epfo|nps|nssf|cpf|provident|pension|superannuation .. contribution, contribution .. pf|epf|epfo|nps|nssf|cpf|provident|uan|pran, passbook balance
service: recharge, recharged, folio, units, order, booking, ticket, consumer, premium, sip
expiry: expiry, expires, validity, valid till|until|upto|for
debit_card: debit|atm|check card, dc, mada
points: points|pts|miles|coins received|earned|credited|added|balance? <amount>, <amount> reward|bonus|loyalty? points|pts|miles|coins
debt: outstanding, o s, total|current|card outstanding balance|bal|amount|amt?, you owe, balance owed|owing
available: available, avail, avl, avbl, aval, avb, remaining, otb
