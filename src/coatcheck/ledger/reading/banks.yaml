# Banks and wallets, under the currency of their accounts.
#
#   Name: how a text spells it; how sender ids begin
#
# With nothing before the semicolon, the text spells the name itself. A name that is also an
# ordinary word is listed only in phrases that leave no doubt.
any:
  American Express: american express, amex; amexin
  Citi: citi, citibank
  DBS Bank: dbs, digibank; dbsbnk
  Ecobank:
  Airtel Money:
  Google Pay: google pay, gpay
  HSBC:
  M-Pesa: m pesa, mpesa
  MTN MoMo: momo, mtn mobile money; mtnmomo, mobilemoney, m-money
  Nordea:
  Orange Money:
  PayPal:
  Raiffeisen: raiffeisen, райффайзен
  Revolut:
  Santander:
  BBVA:
  Stanbic Bank: stanbic
  Standard Bank:
  Standard Chartered: standard chartered, stanchart; scbank
  Wave: wave money
  Western Union:
  Wise: transferwise, wise account|card
INR:
  Airtel Payments Bank: ; airbnk
  Amazon Pay: amazon pay, apay; juspay
  AU Small Finance Bank: au bank, au small finance bank; aubank
  Axis Bank: axis bank, axis
  Bandhan Bank: ; bdnsms, bandhan, bndnbk
  Bank of Baroda: bank of baroda, bobcard; bob, bobtxn, bobsms, bobcrd
  Bank of India: bank of india, boi; boiind
  Bank of Maharashtra: ; mahabk
  BharatPe: ; bhrtpe
  BHIM:
  Canara Bank: canara bank, canara; canbnk
  Central Bank of India: central bank of india, cboi; centbk
  City Union Bank: city union bank, cub; cubank, cubltd
  CRED:
  CSB Bank: csb bank, csb; csbbnk
  DCB Bank: ; dcbank, dcbbnk
  Dhanlaxmi Bank: ; dhanbk
  Equitas Bank: equitas; equtas
  Federal Bank: ; fedbnk, fedscp
  Fino Payments Bank: fino bank, fino payments bank; finobk
  Freecharge: ; frechg
  HDFC Bank: hdfc bank, hdfc, hdfcbank
  ICICI Bank: icici bank, icici
  IDBI Bank: idbi bank, idbi
  IDFC FIRST Bank: idfc first bank, idfc
  India Post Payments Bank: india post payments bank, ippb; ipbmsg
  Indian Bank: ; indbnk
  Indian Overseas Bank: indian overseas bank, iob; iobchn
  IndusInd Bank: indusind bank, indusind; indusb
  J&K Bank: j k bank, jk bank
  Jio Payments Bank: ; jiopbs
  Jupiter: jupiter account
  Karnataka Bank: ; kblbnk
  Karur Vysya Bank: karur vysya bank, kvb; kvbank
  Kerala Gramin Bank: ; kgbank
  Kotak Mahindra Bank: kotak mahindra bank, kotak bank, kotak
  LazyPay: ; lzypay
  MobiKwik: ; mobikw
  OneCard: ; onecrd
  Paytm: paytm, paytm payments bank
  PayZapp:
  PhonePe: ; phonpe
  Pluxee: pluxee, sodexo
  Punjab & Sind Bank: punjab sind bank; psbank
  Punjab National Bank: punjab national bank, pnb; pnbsms, pnbbnk
  RBL Bank: rbl bank, rbl; rblbnk, rblcrd
  Saraswat Bank:
  slice: slice a/c|account|card; slcbnk
  South Indian Bank: ; sibsms
  State Bank of India: state bank of india, sbi; sbiupi, sbiinb, sbibnk, sbicrd, sbipsg, sbiatm, atmsbi, cbssbi
  Tamilnad Mercantile Bank: tamilnad mercantile bank, tmb; tmbank
  UCO Bank: uco bank, uco; ucobnk
  Ujjivan Bank: ujjivan; ujjivn
  Union Bank of India: ; unionb
  Utkarsh Bank: utkarsh bank|sfbl; utkspr
  YES Bank: ; yesbnk
NPR:
  eSewa:
  Everest Bank: ; ebl alert
  Global IME Bank: global ime; gibl
  Khalti:
  Laxmi Sunrise Bank: laxmi sunrise; laxmi alert
  Nabil Bank: nabil bank; nabil alert
  NIC Asia Bank: nic asia
  NMB Bank Nepal: ; nmb alert
  Siddhartha Bank: ; sbl alert
PKR:
  Allied Bank:
  Bank Alfalah: bank alfalah, alfalah
  easypaisa:
  Faysal Bank: faysal bank, fbl
  HBL: hbl, habib bank
  JazzCash:
  MCB Bank:
  Meezan Bank: meezan bank, meezan
  Raast:
  SadaPay:
  UBL:
LKR: {Sampath Bank: null, Hatton National Bank: "hatton national bank, hnb", Bank of Ceylon: null}
BDT: {bKash: null, Nagad: null, BRAC Bank: null, Dutch-Bangla Bank: "dutch bangla bank, dbbl"}
AED:
  ADCB:
  ADIB:
  Dubai Islamic Bank: ; dib
  Emirates Islamic:
  Emirates NBD: emirates nbd, enbd
  First Abu Dhabi Bank: ; fab
  Liv: liv account|card
  Mashreq:
  RAKBANK:
SAR:
  Al Rajhi Bank: al rajhi, alrajhi, الراجحي
  Alinma Bank: alinma, الإنماء
  Bank Albilad: albilad
  Riyad Bank: riyad bank, بنك الرياض
  SAB: sabb
  Saudi National Bank: snb, alahli
  STC Bank: stc bank|pay; stcpay
KWD: {Kuwait Finance House: "kfh", National Bank of Kuwait: "nbk", Boubyan Bank: "boubyan"}
OMR: {Bank Muscat: "bank muscat, بنك مسقط; bkmuscat", Bank Dhofar: null}
QAR: {QNB: null, Doha Bank: null}
BHD: {BenefitPay: null}
JOD: {Arab Bank: null}
EGP:
  Banque Misr: banque misr, بنك مصر
  CIB:
  InstaPay:
  National Bank of Egypt: national bank of egypt, nbe, البنك الأهلي المصري
  Vodafone Cash: vodafone cash, فودافون كاش; vf-cash
IRR:
  Bank Mellat: bank mellat, بانک ملت; mellat
  Bank Melli: bank melli, بانک ملی; melli
  Bank Saderat: bank saderat, بانک صادرات
  Parsian Bank: parsian, پارسیان
  Pasargad Bank: pasargad, پاسارگاد
  Saman Bank: saman bank, بانک سامان
  Tejarat Bank: tejarat, بانک تجارت
TRY: {Akbank: null, Enpara: null, Garanti BBVA: "garanti", İş Bankası: "iş bankası; isbank", Yapı Kredi: null, Ziraat Bankası: "ziraat"}
KES: {Co-operative Bank: "co op bank; coopbank", Equity Bank: null, KCB: null, NCBA: null}
TZS: {CRDB Bank: "crdb", Mixx by Yas: "mixx, tigo pesa", Selcom Pesa: "selcom"}
ETB:
  Awash Bank:
  Bank of Abyssinia: ; boa
  Commercial Bank of Ethiopia: commercial bank of ethiopia, cbe
  Dashen Bank: dashen
  telebirr: telebirr, ቴሌብር; 127
  Zemen Bank:
NGN:
  Access Bank:
  Fidelity Bank:
  First Bank: firstbank
  GTBank: gtbank, gtb, gtco
  Jaiz Bank: jaiz
  Keystone Bank:
  Kuda:
  Moniepoint:
  OPay:
  PalmPay:
  UBA:
  Zenith Bank:
GHS: {Telecel Cash: null}
ZAR: {Absa: null, Capitec: null, FNB: null, Nedbank: null}
MZN: {e-Mola: null, Millennium bim: null}
RUB:
  Alfa-Bank: alfa bank, альфа банк
  Gazprombank: gazprombank, газпромбанк
  MTS Bank: mts bank, мтс банк
  Ozon Bank: ozon bank, ozon банк
  Sberbank: sberbank, сбербанк, сбер; 900
  Sovcombank: sovcombank, совкомбанк
  T-Bank: t bank, tinkoff, т банк, тинькофф
  VTB: vtb, втб
BYN: {Belarusbank: "belarusbank, беларусбанк", Priorbank: "priorbank, приорбанк"}
UAH: {monobank: null, Oschadbank: "oschadbank, ощадбанк", PrivatBank: "privatbank, приватбанк", PUMB: "pumb, пумб"}
KZT: {Halyk Bank: "halyk", Kaspi: null}
THB:
  Bangkok Bank: ; bbl
  Government Savings Bank: gsb, ออมสิน
  Kasikornbank: kbank, kasikorn, กสิกร
  Krungsri: krungsri, กรุงศรี
  Krungthai Bank: krungthai, กรุงไทย; ktb
  Siam Commercial Bank: siam commercial bank, ไทยพาณิชย์; scb
  ttb:
IDR: {BCA: null, BNI: null, BRI: null, Bank Mandiri: "mandiri"}
PHP: {BDO: null, BPI: null, GCash: null}
MYR: {Maybank: null}
SGD: {OCBC: null}
USD:
  Bank of America: bank of america, bofa
  Capital One:
  Cash App:
  Charles Schwab: schwab
  Chase: ^chase, chase card|bank|account|sapphire|freedom
  Discover: discover card
  Huntington: huntington bank|heads
  Navy Federal: navy federal, nfcu
  U.S. Bank: u s bank, us bank
  Venmo:
  Wells Fargo:
CAD: {CIBC: null, RBC: null, Scotiabank: null}
AUD: {ANZ: null, CommBank: null, Westpac: null}
GBP: {Barclays: null, Halifax: "halifax bank", Lloyds: null, Monzo: null, NatWest: null, Starling: "starling bank"}
EUR: {AIB: null, bunq: null, CaixaBank: null, Crédit Agricole: null, Deutsche Bank: null, Erste Bank: null, Sparkasse: null}
CHF: {PostFinance: null, UBS: null}
CZK: {ČSOB: null, Česká spořitelna: null, Komerční banka: null}
PLN: {PKO Bank Polski: "pko"}
BRL: {Banco do Brasil: null, Bradesco: null, Itaú: null, Nubank: null}
MXN: {Banamex: null, Banorte: null}
COP: {Bancolombia: null, Davivienda: null, Nequi: null}
