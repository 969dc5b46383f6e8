# Banks and wallets, under the currency of their accounts, or `any` when no one currency fits.
# The masker leaves their spellings readable, and the ledger tells by them who wrote a message.
#
#   Name: spellings in a text; beginnings of sender ids
#
# With nothing before the semicolon, a text spells the name itself. A spelling is lower-case words, and
# counts only whole. A person's name or an ordinary word appears only inside a longer spelling.
#
# The name and the spellings count as sender ids too. An id of four letters or more matches every
# upper-case sender that begins with it, so it must not be how a shop's or a person's begins.

banks:
  any:
    ABA Bank:
    ABN AMRO:
    ACLEDA Bank: acleda
    Addiko Bank:
    Afriland First Bank: afriland
    Alpha Bank:
    American Express: american express, amex; amexin
    Attijariwafa Bank: attijariwafa
    BAC Credomatic:
    Banco Azteca:
    Banco Pichincha:
    Bank of Africa:
    Bank of China:
    Bank of Ireland:
    Banque Atlantique:
    Banque Populaire:
    BBVA:
    BMO:
    BNP Paribas:
    CBZ Bank: cbz
    Central Cooperative Bank: цкб
    CIMB:
    Citi: citi, citibank
    Coris Bank:
    Danske Bank:
    DBS Bank: dbs, digibank; dbsbnk
    Diamond Trust Bank: diamond trust bank, dtb
    Diners Club:
    DSK Bank: dsk bank, банка дск
    Ecobank:
    Eurobank:
    Fibank: fibank, първа инвестиционна банка
    Freedom Bank: freedom bank, фридом банк
    Halkbank:
    Handelsbanken:
    Home Credit Bank: home credit bank, хоум банк, хоум кредит
    HSBC:
    I&M Bank: i m bank
    ICBC:
    ING: ing bank
    Intesa Sanpaolo: intesa sanpaolo, banca intesa
    Investec:
    JPMorgan:
    Kapital Bank: kapital bank, kapitalbank, капиталбанк
    KBC:
    M&T Bank: m t bank
    mBank:
    Metro Bank: metro bank, metrobank
    Mizuho Bank:
    MUFG:
    NLB: nlb banka
    Nordea:
    Openbank:
    Orabank:
    OTP Bank: otp bank, otpbank, отп банк
    Postbank:
    Postbank Bulgaria: пощенска банка
    ProCredit Bank: procredit bank, прокредит банк
    Raiffeisen: raiffeisen, райффайзен, raiffeisenbank, райффайзенбанк, райффайзен банк, райффайзенбанка,
      райфайзен банк
    Rawbank:
    Revolut:
    RHB:
    Santander:
    SEB: seb bank
    Shinhan Bank:
    SMBC:
    Société Générale:
    Stanbic Bank: stanbic
    Standard Bank:
    Standard Chartered: standard chartered, stanchart; scbank
    Swedbank:
    TBC Bank: tbc bank, თიბისი, тбс банк
    TD Bank:
    Ualá:
    Unibank: unibank, юнибанк
    UniCredit: unicredit, юникредит, уникредит
    UniCredit Bulbank: bulbank, булбанк
    United Bulgarian Bank: united bulgarian bank, обб
    Unity Bank:
    UOB:
    Wise: transferwise, wise account, wise card
  INR:
    Abhyudaya Bank:
    Airtel Payments Bank: ; airbnk
    Andhra Pradesh Grameena Vikas Bank: apgvb
    Andhra Pragathi Grameena Bank: apgb
    Aryavart Bank:
    AU Small Finance Bank: au bank, au small finance bank, au credit card; aubank
    Axis Bank: axis bank, axisbank, axis card, axis a/c, axis fastag; axis
    Bajaj Finance: bajaj finance, bajaj finserv
    Bandhan Bank: ; bdnsms, bandhan, bndnbk
    Bank of Baroda: bank of baroda, bobcard, baroda bank, bob world, bob card, bob a/c, bob account, bob bank,
      बैंक ऑफ बड़ौदा; bob, bobtxn, bobsms, bobcrd
    Bank of India: bank of india, बैंक ऑफ इंडिया; boi, boiind
    Bank of Maharashtra: bank of maharashtra, mahabank; mahabk
    Bharat Bank:
    Canara Bank: canara bank, canara, canarabank, केनरा बैंक; canbnk
    Capital Small Finance Bank:
    Central Bank of India: central bank of india, cboi; centbk
    City Union Bank: ; cub, cubank, cubltd
    Cosmos Bank:
    CSB Bank: csb bank, csb; csbbnk
    DCB Bank: ; dcbank, dcbbnk
    Dhanlaxmi Bank: dhanlaxmi bank, dhanlaxmibank; dhanbk
    Equitas Bank: equitas; equtas
    ESAF Bank: esaf bank, esaf small finance bank
    Federal Bank: federal bank, federalbank; fedbnk, fedscp
    Fi Money:
    Fincare Bank: fincare bank, fincare sfb
    Fino Payments Bank: fino bank, fino payments bank; finobk
    HDB Financial:
    HDFC Bank: hdfc bank, hdfc, hdfcbank, एचडीएफसी
    ICICI Bank: icici bank, icici, icicibank, आईसीआईसीआई
    IDBI Bank: idbi bank, idbi
    IDFC FIRST Bank: idfc first bank, idfc, idfc first, idfcbank
    India Post Payments Bank: india post payments bank, ippb; ipbmsg
    Indian Bank: indian bank, indianbank; indbnk
    Indian Overseas Bank: indian overseas bank, iob; iobchn
    IndusInd Bank: indusind bank, indusind, indusindbank; indusb
    J&K Bank: j k bank, jk bank, jammu and kashmir bank
    Jana Bank: jana bank, jana small finance bank
    Jio Payments Bank: ; jiopbs
    Jupiter: jupiter account
    Karnataka Bank: ; kblbnk
    Karnataka Gramin Bank:
    Karur Vysya Bank: karur vysya bank, kvb, karur vysya; kvbank
    Kerala Bank:
    Kerala Gramin Bank: ; kgbank
    Kotak Mahindra Bank: kotak mahindra bank, kotak mahindra, kotak bank, kotakbank, kotak card,
      kotak credit card, kotak debit card, kotak a/c; kotak
    Nainital Bank:
    NKGSB Bank: nkgsb
    NSDL Payments Bank:
    OneCard: ; onecrd
    Punjab & Sind Bank: punjab sind bank; psbank
    Punjab National Bank: punjab national bank, pnb, पीएनबी, पंजाब नेशनल बैंक; pnbsms, pnbbnk
    RBL Bank: rbl bank, rbl; rblbnk, rblcrd
    Saraswat Bank:
    Scapia:
    slice: slice a/c, slice account, slice card; slcbnk
    South Indian Bank: ; sibsms
    State Bank of India: state bank of india, sbi, sbicard, sbiupi, एसबीआई, भारतीय स्टेट बैंक; sbiupi, sbiinb,
      sbibnk, sbicrd, sbipsg, sbiatm, atmsbi, cbssbi
    Suryoday Bank: suryoday bank, suryoday sfb, suryoday small finance bank
    SVC Bank:
    Tamilnad Mercantile Bank: tamilnad mercantile bank, tmb; tmbank
    TJSB Bank: tjsb
    UCO Bank: uco bank, uco; ucobnk
    Ujjivan Bank: ujjivan; ujjivn
    Uni Card:
    Union Bank of India: ; unionb
    Utkarsh Bank: utkarsh bank, utkarsh sfbl, utkarsh sfb, utkarsh small finance bank; utkspr
    YES Bank: yes bank, yesbank; yesbnk
  NPR:
    Everest Bank: ; ebl alert
    Global IME Bank: global ime; gibl
    Himalayan Bank:
    Kumari Bank:
    Laxmi Sunrise Bank: laxmi sunrise; laxmi alert
    Machhapuchchhre Bank:
    Nabil Bank: ; nabil alert
    Nepal Bank:
    Nepal Investment Mega Bank:
    Nepal SBI Bank: nepal sbi
    NIC Asia Bank: nic asia
    NMB Bank Nepal: ; nmb alert
    Prabhu Bank:
    Sanima Bank:
    Siddhartha Bank: ; sbl alert
  PKR:
    Allied Bank:
    Askari Bank:
    Bank AL Habib:
    Bank Alfalah: bank alfalah, alfalah
    Bank of Punjab:
    BankIslami: bank islami, bankislami
    Faysal Bank: faysal bank, fbl
    HBL: hbl, habib bank
    JS Bank:
    MCB Bank:
    Meezan Bank: ; meezan
    National Bank of Pakistan:
    Soneri Bank:
    UBL:
  LKR: {Bank of Ceylon: null, Commercial Bank of Ceylon: null, DFCC Bank: "dfcc",
    Hatton National Bank: "hatton national bank, hnb", NDB Bank: null, Sampath Bank: null, Seylan Bank: null}
  BDT: {BRAC Bank: null, Dutch-Bangla Bank: "dutch bangla bank, dbbl, dutch bangla",
    Islami Bank Bangladesh: null, Sonali Bank: null}
  AED:
    ADCB: adcb, بنك أبوظبي التجاري
    ADIB: adib, مصرف أبوظبي الإسلامي
    Ajman Bank:
    Al Hilal Bank:
    Commercial Bank of Dubai:
    Dubai Islamic Bank: dubai islamic bank, بنك دبي الإسلامي; dib
    Emirates Islamic:
    Emirates NBD: emirates nbd, enbd
    First Abu Dhabi Bank: first abu dhabi bank, بنك أبوظبي الأول; fab
    Liv: liv account, liv card
    Mashreq: mashreq, mashreq neo
    National Bank of Fujairah:
    RAKBANK:
    Sharjah Islamic Bank:
    Wio Bank:
  SAR:
    Al Rajhi Bank: al rajhi, alrajhi, الراجحي
    Alinma Bank: alinma, الإنماء
    Arab National Bank: arab national bank, البنك العربي الوطني
    Bank Albilad: albilad, بنك البلاد
    Bank AlJazira: bank aljazira, بنك الجزيرة
    Banque Saudi Fransi: banque saudi fransi, البنك السعودي الفرنسي
    D360 Bank: d360
    Riyad Bank: riyad bank, بنك الرياض
    SAB: sabb
    Saudi Investment Bank:
    Saudi National Bank: snb, alahli, البنك الأهلي السعودي
    STC Bank: stc bank, stc pay, stcpay
  KWD:
    Boubyan Bank: boubyan
    Burgan Bank: burgan bank, بنك برقان
    Gulf Bank:
    Kuwait Finance House: kfh, kuwait finance house, بيت التمويل
    National Bank of Kuwait: nbk, national bank of kuwait, بنك الكويت الوطني
    Warba Bank: warba bank, بنك وربة
  OMR: {Bank Dhofar: null, Bank Muscat: "bank muscat, بنك مسقط; bkmuscat", Bank Nizwa: null,
    National Bank of Oman: "national bank of oman, nbo", Oman Arab Bank: null, Sohar International: null}
  QAR: {Commercial Bank of Qatar: "commercial bank of qatar, cbq", Doha Bank: null, Dukhan Bank: null,
    Masraf Al Rayan: "masraf al rayan, مصرف الريان", QIB: null, QIIB: null, QNB: null}
  BHD: {Al Salam Bank: null, Bahrain Islamic Bank: "bahrain islamic bank, bisb",
    BBK: "bank of bahrain and kuwait", ila Bank: null, National Bank of Bahrain: null}
  JOD: {Arab Bank: "arab bank, البنك العربي", Bank al Etihad: null, Housing Bank: null,
    Jordan Islamic Bank: null}
  IQD: {Rafidain Bank: "rafidain bank, مصرف الرافدين", Rasheed Bank: "rasheed bank, مصرف الرشيد"}
  EGP: {AlexBank: null, Banque du Caire: "banque du caire, بنك القاهرة", Banque Misr: "banque misr, بنك مصر",
    CIB: null, National Bank of Egypt: "national bank of egypt, nbe, البنك الأهلي المصري"}
  ILS:
    Bank Hapoalim: bank hapoalim, בנק הפועלים; poalim
    Bank Leumi: bank leumi, בנק לאומי; leumi
    Bank of Jerusalem: bank of jerusalem, בנק ירושלים
    Bank Yahav: bank yahav, בנק יהב
    First International Bank of Israel: הבנק הבינלאומי
    Isracard: isracard, ישראכרט
    Israel Discount Bank: discount bank, בנק דיסקונט
    Mercantile Discount Bank: בנק מרכנתיל
    Mizrahi-Tefahot: mizrahi tefahot, מזרחי טפחות, בנק מזרחי
    Visa Cal: visa cal, ויזה כאל
  IRR:
    Bank Mellat: bank mellat, بانک ملت; mellat
    Bank Melli: bank melli, بانک ملی; melli
    Bank Saderat: bank saderat, بانک صادرات
    Parsian Bank: parsian, بانک پارسیان; پارسیان
    Pasargad Bank: pasargad, بانک پاسارگاد; پاسارگاد
    Saman Bank: saman bank, بانک سامان
    Tejarat Bank: tejarat, بانک تجارت
  TRY:
    Akbank:
    DenizBank:
    Enpara:
    Garanti BBVA: garanti bbva, garanti bankası; garanti
    İş Bankası: iş bankası; isbank
    Kuveyt Türk:
    VakıfBank:
    Yapı Kredi:
    Ziraat Bankası: ziraat bankası, ziraat bank; ziraat
  KES: {Co-operative Bank: "co op bank, mco opcash; coopbank", Equity Bank: null, Family Bank: null,
    KCB: null, NCBA: null}
  TZS: {CRDB Bank: "crdb", Tanzania Commercial Bank: null}
  UGX: {Centenary Bank: null, dfcu Bank: null}
  RWF: {Bank of Kigali: null}
  ETB:
    Abay Bank:
    Awash Bank:
    Bank of Abyssinia: ; boa
    Commercial Bank of Ethiopia: commercial bank of ethiopia, cbe, cbe birr
    Cooperative Bank of Oromia:
    Dashen Bank: dashen
    Wegagen Bank:
    Zemen Bank:
  NGN:
    Access Bank:
    FairMoney:
    FCMB:
    Fidelity Bank:
    First Bank: firstbank
    GTBank: gtbank, gtb, gtco
    Jaiz Bank: ; jaiz
    Keystone Bank:
    Kuda: kuda bank, kuda mfb, kuda account
    Moniepoint:
    Polaris Bank:
    Providus Bank:
    Sterling Bank:
    UBA: united bank for africa, uba bank, uba account
    Wema Bank:
    Zenith Bank:
  GHS: {CalBank: null, GCB Bank: null}
  ZAR: {Absa: null, African Bank: null, Capitec: null, Discovery Bank: null, FNB: null, Nedbank: null,
    TymeBank: null}
  ZMW: {Zanaco: null}
  MWK: {National Bank of Malawi: null}
  MZN: {Millennium bim: null}
  AOA: {Banco BAI: null, Banco de Fomento Angola: null}
  MAD: {BMCE Bank: "bmce", CIH Bank: null}
  TND: {Amen Bank: null, BIAT Bank: "biat bank, banque internationale arabe de tunisie"}
  XOF: {CBAO: null}
  RUB:
    Absolut Bank: absolut bank, абсолют банк
    Ak Bars Bank: ak bars bank, ак барс банк
    Alfa-Bank: alfa bank, альфа банк, alfabank, альфабанк, альфа банка
    Asian-Pacific Bank: азиатско тихоокеанский банк
    Avangard Bank: банк авангард
    Bank DOM.RF: банк дом рф
    Bank Saint Petersburg: банк санкт петербург, бспб; bspb
    Bank Zenit: банк зенит
    Credit Bank of Moscow: московский кредитный банк; mkb
    Gazprombank: gazprombank, газпромбанк, газпромбанка
    Loko-Bank: loko bank, локо банк
    Modulbank: modulbank, модульбанк
    MTS Bank: mts bank, мтс банк
    Novikombank: novikombank, новикомбанк
    Otkritie Bank: otkritie bank, банк открытие
    Ozon Bank: ozon bank, ozon банк, озон банк
    Pochta Bank: pochta bank, почта банк
    Promsvyazbank: promsvyazbank, промсвязьбанк, псб
    Renaissance Bank: ренессанс банк, ренессанс кредит
    RNKB: rnkb, рнкб
    Rosbank: rosbank, росбанк
    Rosselkhozbank: rosselkhozbank, rshb, россельхозбанк, рсхб
    Russian Standard Bank: банк русский стандарт
    Sberbank: sberbank, сбербанк, сбер, sber, сбербанка, сбербанке, сберкарта; 900
    Sinara Bank: банк синара
    Sovcombank: sovcombank, совкомбанк, совкомбанка
    T-Bank: t bank, tinkoff, т банк, тинькофф, tbank, тбанк, т банка
    Tochka Bank: tochka bank, банк точка, точка банк
    UBRiR: ubrir, убрир
    Uralsib: uralsib, уралсиб
    VTB: vtb, втб
    Wildberries Bank: wb банк, вб банк, вайлдберриз банк
    Yandex Bank: yandex bank, яндекс банк
  BYN:
    Bank BelVEB: belveb, белвэб
    Bank Dabrabyt: bank dabrabyt, банк дабрабыт
    Belagroprombank: belagroprombank, белагропромбанк
    Belarusbank: belarusbank, беларусбанк
    Belgazprombank: belgazprombank, белгазпромбанк
    Belinvestbank: belinvestbank, белинвестбанк
    BNB-Bank: bnb bank, бнб банк
    MTBank Belarus: мтбанк
    Priorbank: priorbank, приорбанк
    Technobank: technobank, технобанк
  UAH:
    A-Bank Ukraine: абанк
    izibank:
    Kredobank: kredobank, кредобанк
    monobank: monobank, монобанк
    Oschadbank: oschadbank, ощадбанк
    PrivatBank: privatbank, приватбанк, приватбанку
    PUMB: pumb, пумб
    Sense Bank: sense bank, сенс банк
    Tascombank: tascombank, таскомбанк
    Ukreximbank: ukreximbank, укрексімбанк
    Ukrgasbank: ukrgasbank, укргазбанк
    Ukrsibbank: ukrsibbank, укрсиббанк
  KZT:
    Alatau City Bank:
    Altyn Bank: altyn bank, алтын банк
    Bank CenterCredit: centercredit, центркредит
    Bank RBK:
    Bereke Bank: bereke bank, береке банк
    Eurasian Bank: eurasian bank, евразийский банк
    ForteBank: fortebank, forte bank, фортебанк
    Halyk Bank: halyk, халык банк, халық банкі
    Jusan Bank: jusan bank, жусан банк
    Kaspi: kaspi, каспи банк, каспи голд
    Nurbank: nurbank, нурбанк
    Otbasy Bank: otbasy bank, отбасы банк
  UZS:
    Aloqabank: aloqabank, алокабанк
    Anorbank: anorbank, анорбанк
    Asakabank: asakabank, асакабанк
    Hamkorbank: hamkorbank, хамкорбанк
    Ipak Yuli Bank: ipak yuli bank, банк ипак йули
    Ipoteka Bank: ipoteka bank, ипотека банк
    National Bank of Uzbekistan: узнацбанк
    Uzpromstroybank: uzpromstroybank, узпромстройбанк; sqb
    Uzum Bank: uzum bank, узум банк
    Xalq Banki: xalq banki, халқ банки
  KGS:
    Aiyl Bank: aiyl bank, айыл банк
    Bakai Bank: bakai bank, бакай банк
    DemirBank: demirbank, демир банк
    Eldik Bank: eldik bank, элдик банк
    KICB:
    MBANK Kyrgyzstan: мбанк
    Optima Bank: optima bank, оптима банк
  AZN:
    Bank of Baku:
    Bank Respublika:
    Birbank:
    International Bank of Azerbaijan: abb bank, azərbaycan beynəlxalq bankı
    Leobank:
    PASHA Bank: pasha bank, paşa bank
    Rabitabank: rabitabank, rabitəbank
    Yelo Bank:
  AMD:
    Acba Bank: acba bank, акба банк, ակբա բանկ
    Ameriabank: ameriabank, америабанк, ամերիաբանկ
    AraratBank: araratbank, արարատբանկ
    Ardshinbank: ardshinbank, ардшинбанк, արդշինբանկ
    Converse Bank: converse bank, կոնվերս բանկ
    Evocabank: evocabank, էվոկաբանկ
    Inecobank: inecobank, инекобанк, ինեկոբանկ
  GEL:
    Bank of Georgia: bank of georgia, საქართველოს ბანკი
    Basisbank: basisbank, ბაზისბანკი
    Cartu Bank: cartu bank, ბანკი ქართუ
    Credo Bank: credo bank, კრედო ბანკი
    Liberty Bank Georgia: ლიბერთი ბანკი
    Terabank: terabank, ტერაბანკი
  MDL: {Energbank: null, FinComBank: null, Moldindconbank: "moldindconbank, micb",
    Moldova Agroindbank: "agroindbank, moldova agroindbank", Victoriabank: null}
  RON: {Banca Transilvania: null, BCR: "banca comercială română", BRD: "brd groupe", CEC Bank: null,
    Libra Internet Bank: null, Patria Bank: null, Salt Bank: null}
  RSD:
    AIK Banka: aik banka, аик банка
    Alta Banka:
    Banka Poštanska štedionica: poštanska štedionica, поштанска штедионица
    NLB Komercijalna banka: nlb komercijalna banka, нлб комерцијална банка
    Yettel Bank:
  HUF: {Gránit Bank: null, K&H Bank: "k h bank", MagNet Bank: null, MBH Bank: null, Takarékbank: null}
  THB:
    BAAC:
    Bangkok Bank: bangkok bank, ธนาคารกรุงเทพ; bbl
    Government Savings Bank: gsb, ธนาคารออมสิน; ออมสิน
    Kasikornbank: kbank, kasikorn, k plus, กสิกรไทย; กสิกร
    Krungsri: krungsri, กรุงศรี
    Krungthai Bank: krungthai, กรุงไทย; ktb
    Krungthai Card:
    Siam Commercial Bank: siam commercial bank, ไทยพาณิชย์; scb
    ttb:
  IDR: {Bank Danamon: null, Bank Jago: null, Bank Mandiri: "; mandiri", Bank Permata: null,
    Bank Syariah Indonesia: null, BCA: null, BNI: null, BRI: "bank bri, bank rakyat indonesia"}
  PHP: {BDO: null, BPI: null, GoTyme: null, Landbank: null, Philippine National Bank: null, RCBC: null,
    UnionBank of the Philippines: null}
  MYR: {Affin Bank: null, AmBank: null, Bank Islam: null, Bank Rakyat: null, Hong Leong Bank: null,
    Maybank: null, Public Bank: null}
  SGD: {OCBC: null, POSB: null}
  VND: {Agribank Vietnam: null, BIDV: null, Sacombank: null, Techcombank: null, TPBank: null,
    Vietcombank: null, VietinBank: null, VPBank: null}
  MMK: {KBZ Bank: null}
  HKD: {Bank of China (Hong Kong): "bochk", Hang Seng Bank: null}
  KRW: {KakaoBank: null}
  USD:
    Ally Bank:
    Apple Card:
    Banco Guayaquil:
    Bank of America: bank of america, bofa
    Capital One:
    Charles Schwab: charles schwab, schwab bank; schwab
    Chase: chase bank, chase card, chase account, chase sapphire, chase freedom; chase
    Chime Bank: chime card
    Discover: discover card
    Fifth Third Bank: fifth third
    Huntington: huntington bank, huntington heads
    KeyBank:
    Navy Federal: navy federal, nfcu
    PNC:
    Produbanco:
    Regions Bank:
    SoFi Bank:
    Synchrony Bank:
    Truist:
    U.S. Bank: u s bank, us bank
    USAA:
    Wells Fargo:
  CAD: {CIBC: null, RBC: null, Scotiabank: null, Simplii Financial: "simplii", Tangerine Bank: null}
  AUD: {ANZ: null, Bankwest: null, CommBank: null, NAB: "national australia bank", Westpac: null}
  NZD: {ASB Bank: null, BNZ: null, Kiwibank: null}
  GBP:
    Barclays: barclays, barclaycard
    first direct:
    Halifax: halifax bank
    Lloyds:
    Monzo:
    Nationwide Building Society:
    NatWest:
    Royal Bank of Scotland: royal bank of scotland, rbs
    Starling: starling bank
    TSB Bank:
    Virgin Money:
  EUR:
    ABANCA:
    AIB:
    ASN Bank:
    Banco Sabadell:
    BancoPosta:
    Bankinter:
    Belfius:
    BoursoBank: boursobank, boursorama
    BPCE:
    bunq:
    Caisse d'Épargne:
    Caixa Geral de Depósitos: caixa geral de depósitos, cgd
    CaixaBank:
    comdirect:
    Commerzbank:
    Crédit Agricole:
    Crédit Mutuel:
    Deutsche Bank:
    DKB:
    Erste Bank:
    FinecoBank:
    La Banque Postale: banque postale
    LCL:
    Millennium bcp:
    N26:
    novobanco:
    Piraeus Bank:
    PTSB:
    Rabobank:
    SNS Bank:
    Sparkasse:
    Unicaja:
    Volksbank:
  CZK: {Komerční banka: null, Česká spořitelna: null, ČSOB: null}
  CHF: {PostFinance: null, UBS: null}
  NOK: {DNB Bank: null}
  PLN: {Bank Pekao: "pekao", PKO Bank Polski: "pko"}
  BRL:
    Banco do Brasil:
    Banco Inter:
    Banrisul:
    Bradesco:
    C6 Bank:
    Caixa Econômica Federal: caixa econômica
    Itaú:
    Nubank:
    PagBank:
    Sicoob:
    Sicredi:
  MXN: {Banamex: "banamex, citibanamex", BanCoppel: null, Banorte: null, Banregio: null, Inbursa: null}
  COP: {Banco de Bogotá: null, Bancolombia: null, Davivienda: null}
  PEN: {Banco de Crédito del Perú: null, Interbank Perú: null}
  CLP: {Banco Bci: null, Banco de Chile: null, BancoEstado: "bancoestado, cuentarut"}
  ARS: {Banco Galicia: null, Banco Macro: null, Banco Nación: null, Brubank: null}
  DOP: {Banreservas: null}
  JMD: {NCB Jamaica: null}

# Mobile money, e-wallets and payment apps.
wallets:
  any:
    Airtel Money:
    Alipay: alipay, 支付宝
    EcoCash:
    Google Pay: google pay, gpay
    GrabPay:
    Klarna:
    M-Pesa: m pesa, mpesa
    Mercado Pago: mercado pago, mercadopago
    MobilePay:
    MoneyGram:
    Moov Money:
    MTN MoMo: mtn momo, mtn mobile money, momo account, momo wallet; momo, mtnmomo, mobilemoney, m-money
    Orange Money:
    Payoneer:
    PayPal:
    ShopeePay:
    TrueMoney: truemoney, ทรูมันนี่
    Wave: wave money
    WeChat Pay: wechat pay, 微信支付
    Western Union:
    Zain Cash: zain cash, زين كاش
  INR:
    Amazon Pay: amazon pay, amazonpay, apay balance, apay wallet; apay, juspay
    BharatPe: ; bhrtpe
    BHIM: bhim app, bhim upi
    CRED: cred pay
    FamPay: fampay, famapp
    Freecharge: ; frechg
    JioPay:
    LazyPay: ; lzypay
    MobiKwik: ; mobikw
    Paytm: paytm, paytm payments bank, पेटीएम
    PayZapp:
    PhonePe: phonepe, फोनपे; phonpe
    Pluxee: pluxee, sodexo
  NPR: {eSewa: null, Khalti: "khalti wallet, khalti account"}
  PKR: {easypaisa: null, JazzCash: null, NayaPay: null, Raast: "raast id, raast payment", SadaPay: null}
  BDT: {bKash: null, Nagad: "nagad account, nagad wallet"}
  SAR: {urpay: null}
  BHD: {BenefitPay: null}
  EGP: {Etisalat Cash: null, InstaPay: "instapay, إنستاباي, انستا باي",
    Vodafone Cash: "vodafone cash, فودافون كاش; vf-cash"}
  TRY: {Papara Card: "papara card, papara kart"}
  KES: {T-Kash: "t kash"}
  TZS: {AzamPesa: null, HaloPesa: null, Mixx by Yas: "mixx by yas, tigo pesa, tigopesa; mixx",
    Selcom Pesa: "selcom, selcom pesa"}
  ETB: {telebirr: "telebirr, ቴሌብር; 127"}
  NGN: {OPay: null, PalmPay: null}
  GHS: {AirtelTigo Money: null, Telecel Cash: null}
  MWK: {TNM Mpamba: null}
  MGA: {MVola: null}
  MZN: {e-Mola: "e mola, emola", mKesh: null}
  RUB: {QIWI: "qiwi, киви кошелек", Yandex Pay: "yandex pay, яндекс пэй", YooMoney: "yoomoney, юmoney, юмани"}
  UAH: {NovaPay: null}
  KGS: {O!Dengi: "o dengi"}
  AMD: {Idram: "idram, իդրամ", Telcell Wallet: null}
  IDR: {GoPay: null}
  PHP: {GCash: null, PayMaya: null}
  MYR: {Touch 'n Go: "touch n go"}
  SGD: {PayLah: null}
  VND: {Viettel Money: null, ZaloPay: null}
  MMK: {KBZPay: null}
  JPY: {PayPay: null}
  USD: {Apple Cash: null, Cash App: null, Venmo: null}
  EUR: {Postepay: null}
  NOK: {Vipps: null}
  BRL: {PicPay: null}
  COP: {DaviPlata: null, Nequi: null}
  PEN: {Yape: null}

# Names that stay readable but do not say who keeps an account: rails and schemes, regulators, telecoms,
# generic phrases, IFSC prefixes, apps, and short names that banks share or that also mean something else.
others: |
  yono, kotak, boi, union bank, state bank, central bank, sib, dcb, small finance bank, sfb, esaf, suryoday,
  fincare, gramin bank, grameena bank, india post, post office, dop, nsdl, payments bank, fino, apple pay,
  samsung pay, bhim, simpl, niyo, juspay, npci, rbi, imobile, fedmobile, fastag, epfo, psb, jpb, unionbank,
  whatsapp pay, myjio, airtel thanks, tata neu, ybl, utib, sbin, punb, cnrb, ubin, kkbk, sebi, uidai, nabard,
  स्टेट बैंक, यूनियन बैंक, सेंट्रल बैंक, ग्रामीण बैंक, आरबीआई, nmb, machhapuchchhre, nimb, prime bank, khalti,
  fonepay, connectips, mcb, meezan, nagad, commercial bank, nbp, city bank, islami bank, ebl, nexuspay, upay,
  peoples bank, ndb, seylan, cefts, lankapay, fab, dib, cbd, liv, wio, sab, aljazira, mada, sadad, knet, bbk,
  nbb, fawry, mellat, saderat, البنك الأهلي, nbf, bsf, anb, saib, sarie, fawran, wamd, ahli bank,
  efawateercom, meeza, كي نت, كليك, safaricom, fuliza, m shwari, mshwari, nbc, momo, mobile money,
  ethio telecom, uba, first bank, wema, kuda, pesalink, m pawa, mpawa, equitel, tcb, dfcu, gcb, airteltigo,
  mpamba, providus, paga, interswitch, remita, payshap, debicheck, cih, biat, bceao, halifax, nationwide, ing,
  bnp, intesa, swish, blik, bizum, multibanco, mb way, garanti, ziraat, papara, tsb, bancontact, tikkie,
  twint, erste, sabadell, fineco, dnb, bcr, brd, сбп, sbp, uzcard, humo card, credit union, schwab, zelle,
  interac, bcp, interbank, citizens bank, synchrony, ncb, bci, banco popular, bac, plin, scb, paynow, duitnow,
  ktb, bbl, ktc, promptpay, bri, mandiri, qris, unionpay, jcb, payid, hang seng, payme, fps, pbb, hong leong,
  pesonet, agribank, mizuho, shinhan, nab, asb, bpay, maib, ерип, элкарт, elcart, нспк, mir pay, sberpay,
  сберпэй, приват24, privat24
