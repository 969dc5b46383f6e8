# For each category, phrases as in lexicon/phrases.py:
#   brands   well-known merchants, which count in a party's name
#   trades   words for a kind of business, which count in a party's name if no brand does
#   wording  what the message itself says of the payment
# A word that is also a common personal name or has another meaning does not belong here.
food:
  brands: |
    swiggy, zomato, eatsure, faasos, uber eats, ubereats, doordash, grubhub, deliveroo, just eat, talabat
    hungerstation, jahez, foodpanda, grabfood, grab food, careem food, glovo, rappi, ifood, yemeksepeti, chowdeck
    mcdonald*, kfc, burger king, domino's, dominos, subway, starbucks, dunkin*, chipotle, taco bell, wendy's
    nando*, greggs, pret a manger, tim hortons, haldiram*, chaayos, barbeque nation, albaik, bundl technologies
  trades: |
    restaurant*, resto, ristorante, cafe, caffe, cafeteria, coffee, bistro, brasserie, diner, eatery, canteen, dhaba
    pizza*, pizzeria, burger*, biryani, sushi, shawarma, kebab, taco, tacos, grill, bbq, noodle*, dosa, tiffin*, chai
    tea stall|shop|house, bakery, bakers, bakehouse, sweets, ice cream, juice, food court, fast food, pub, caterers, snacks, steakhouse
    padaria, panaderia, boulangerie, lokanta*, ресторан*, кафе, кофейн*, столовая, مطعم, مطاعم, كافيه, مقهى, भोजनालय, ढाबा
  wording: dinner, lunch, breakfast, restaurant, food order|delivery
groceries:
  brands: |
    bigbasket, big basket, blinkit, grofers, zepto, instamart, swiggy instamart, jiomart, dmart, d mart, avenue supermarts
    reliance fresh|smart, amazon fresh, licious, milkbasket, instacart, whole foods, trader joe*, kroger, safeway, publix
    aldi, lidl, tesco, sainsbury*, asda, waitrose, morrisons, carrefour, spinneys, naivas, quickmart, shoprite, pick n pay
    mercadona, rewe, edeka, migros, auchan, пятерочка, перекресток, магнит, вкусвилл, costco, indomaret
  trades: |
    grocer*, supermarket*, supermkt, super market, hypermar*, kirana, provision*, dairy, vegetable*, fruits, butchers, butchery
    general store|stores, fresh market|mart|mkt, minimart, supermercado*, supermarche, supermarkt,
    супермаркет*, продукты, универсам, بقالة, تموينات, किराना
  wording: groceries, grocery, vegetables
transport:
  brands: uber, ola, olacabs, rapido, lyft, careem, blusmart, namma yatri, indrive, gojek, yandex go|taxi, tfl, dmrc, bmrcl, bmtc, salik
  trades: taxi*, cab, cabs, metro rail|station|card, car wash, transit, parking, toll, fastag, bus, rickshaw, такси, метро
  wording: toll, fastag, parking, taxi, cab, auto|bus|metro fare, ncmc
fuel:
  brands: indian oil, indianoil, iocl, hpcl, bpcl, nayara, shell, chevron, exxon*, esso, texaco, adnoc, enoc, totalenergies, лукойл, pertamina, petronas
  trades: fuel, fuels, petrol*, diesel, filling|gas|service station, gasolinera, tankstelle, азс, azs, وقود
  wording: petrol, diesel, for fuel
shopping:
  brands: |
    amazon, amzn, flipkart, myntra, ajio, meesho, nykaa, tata cliq, snapdeal, croma, reliance digital|trends, decathlon
    lenskart, ebay, etsy, aliexpress, temu, shein, ikea, h m, uniqlo, nike, adidas, primark, best buy, home depot
    walmart, jumia, takealot, daraz, lazada, shopee, tokopedia, ozon, wildberries, trendyol, mercado libre|livre, jarir
  trades: |
    fashion*, apparel*, clothing, garments, textiles, boutique, footwear, shoes, electronics, appliances, furniture
    jewel*, hardware, mall, department store, gifts, toys, books, bookstore, stationery, cosmetics
  wording: clothes, shoes
bills:
  brands: |
    airtel, jio, vodafone, bsnl, mtnl, act fibernet, tata play|power|sky, bescom, msedcl, tneb, bses, indane, dewa
    etisalat, verizon, comcast, xfinity, t mobile, safaricom, kplc, tanesco, luku, dstv, gotv, british gas, ethio telecom
  trades: |
    electricity, electric, power, energy, water, gas agency|company, broadband, fiber, fibre, telecom*, utility, utilities
    postpaid, dth, cable tv, cash power, жкх, كهرباء
  wording: |
    electricity|water|gas|phone|mobile|internet|broadband|utility|postpaid bill, electricity, broadband, dth
    consumer no|number, meter no|number, bill payment, billpay, paybill, biller, umeme, बिजली, سداد فاتورة, коммунальн*
airtime:
  trades: airtime, bundle, bundles, recharge, prepaid, data pack|packs|plan, pulsa
  wording: |
    airtime, mobile|prepaid|phone recharge|topup, mobile|phone top up, recharge of|for|successful, data|internet|voice bundle|bundles|pack
    रिचार्ज, muda wa maongezi, kifurushi, pulsa, crédit téléphonique, recarga, мобильн* связ*, شحن رصيد
rent:
  brands: nobroker, nestaway
  trades: rent, landlord, lettings, property management
  wording: rent, kiraya, किराया, alquiler, arriendo, aluguel, loyer, miete, аренд*, إيجار
health:
  brands: pharmeasy, netmeds, medplus, practo, cvs, walgreens, nahdi, cult fit, cultfit, lal pathlabs
  trades: |
    pharma*, chemist*, medical*, medicos, hospital, hospitals, clinic*, dental, dentist, diagnostic*, healthcare, pathology
    optician*, physio*, gym, fitness, farmacia, drogaria, apotheke, аптек*, клиник*, eczane*, apotek, صيدلية, مستشفى
  wording: medicine, medicines, doctor, hospital, pharmacy
education:
  brands: byju*, unacademy, vedantu, coursera, udemy, duolingo, upgrad
  trades: school, schools, college, university, academy, institute, tuition*, coaching, vidyalaya, kindergarten, escuela, colegio, ecole, школа, مدرسة, جامعة
  wording: tuition, school|college|exam|course|term fee|fees
entertainment:
  brands: |
    netflix, spotify, hotstar, jiohotstar, jiocinema, disney*, hulu, hbo, prime video, amazon prime, youtube*, sonyliv
    bookmyshow, pvr, inox, cinepolis, ticketmaster, steam games, steampowered, playstation, xbox, nintendo, apple music, audible
  trades: cinema*, movies, multiplex, theatre*, theater*, gaming, bowling, кино*, سينما
  wording: movie, movies, concert, cinema
travel:
  brands: |
    irctc, makemytrip, goibibo, cleartrip, ixigo, easemytrip, redbus, oyo, airbnb, booking com, expedia, agoda, indigo
    air india, spicejet, ryanair, easyjet, lufthansa, flydubai, etihad, aeroflot, marriott, hilton, hyatt, amtrak, trainline
  trades: airline*, airways, travel, travels, tours, resort*, hostel, hotels, railway*, holidays, rent a car, отель, فندق
  wording: flight, pnr, hotel booking|stay, train ticket|tickets
cash:
  trades: atm
  wording: |
    at|from|via .. atm, atm withdrawal|wdl|wd|cash, cash withdrawal|withdrawn|wdl|out|advance, withdrawn|withdrew .. atm|cash|agent, ^withdrawn .. .. .. card
    atm .. dispensed, withdraw from .. agent, agent .. .. withdrawn|withdrew, withdraw <number>|<amount> from, withdraw ~ <number> from, cashout, in cash, aeps withdrawal, w/d, nwd, atw
    наличн*, банкомат*, снятие, выдача, готівк*, განაღდება, կանխիկացում, nağdlaşdırma, naqd, retragere, podizanje, készpénzfelvét*, výběr, כספומט, para çekme, rút tiền, ถอน, retrait, retiro, retiraste, cajero, saque, levantaste, umetoa, سحب نقدي, صراف, tarik tunai
loans:
  brands: bajaj finance|finserv, home credit, muthoot, kreditbee, tata capital
  trades: loan, loans, mortgage, microfinance
  wording: emi, loan, mortgage, kist, किस्त, fuliza, mkopo, prestamo, emprestimo, погашени*, قسط, قرض
insurance:
  brands: lic, policybazaar, acko, geico, allstate, aviva, allianz, axa, bupa, star health, hdfc life|ergo, icici lombard, sbi life
  trades: insurance, assurance, life ins, seguro*, versicherung*, страхов*, تأمين
  wording: insurance, premium .. policy, policy .. premium, pmjjby, pmsby, बीमा
investments:
  brands: zerodha, groww, upstox, kuvera, smallcase, angel one, indian clearing, iccl, nse clearing, vanguard, robinhood, coinbase, binance, etoro
  trades: mutual fund|funds, cap|liquid|index|equity|debt fund, securities, broking, brokerage, investment*, amc, nps, ppf
  wording: sip, mutual fund, folio, invested, dividend, ppf, nps
fees:
  wording: |
    sms|alert|service|maintenance|annual|late|overdraft|penal|bounce|return|processing|joining|renewal|card|bank charge|charges|chgs|fee|fees
    towards|as|for|being charges|fee|fees, being .. fee|charges, non maintenance, penalty, stamp duty, commission|vat|gst|levy|duty on .. transfer|transaction|withdrawal|fee|charge|charges, transfer levy, плата|комиссия за ~ обслуживание|услуг*|смс|sms|информирование|уведомления
salary:
  wording: |
    заработн*, аванс, ხელფასი, աշխատավարձ, əmək haqqı, жалақы, oylik, zarada, salariu, munkabér, mzda, wynagrodzenie, μισθοδοσία, משכורת, lương
    salary, payroll, wages, pension, वेतन, зарплат*, пенси*, راتب, salario, nomina, salaire, gehalt, maaş*, gaji, mshahara, เงินเดือน
interest:
  wording: interest, int pd|paid|cr, ब्याज, процент*, intereses, juros, intérêts, zinsen, faiz, فوائد, ดอกเบี้ย
# These words count only beside a party that may be a person.
transfers:
  wording: |
    sent, transfer, transferred, trf, received, imps, p2p, p2a, zelle, pix, перевод*, переказ*, аударым, o'tkazma, przelew
    umetuma, umepokea, حوالة, تحويل, transferencia, transferiste, enviaste, virement, transfert, chuyển khoản, โอน
# Names that hold a brand, but say nothing of what was bought.
none:
  brands: amazon pay|payments, airtel money|payments, jio payments, ola money, ozon bank|банк
