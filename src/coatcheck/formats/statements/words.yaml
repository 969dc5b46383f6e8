# The words of statements. Case and the accents of Latin, Greek and Cyrillic letters do not matter.

# Whole headings, without spaces, that settle a column's role. The earlier name wins.
names:
  date: |
    transactiondate txndate trandate transdate dateoftransaction date datetime transactiondatetime
    bookingdate postingdate postdate posteddate dateposted completeddate completiontime starteddate
    timestamp buchungstag buchungsdatum buchung datum dato dateoperation datedoperation
    fechaoperacion fecha data
  value_date: valuedate valuedt wertstellung valuta valutadatum datedevaleur fechavalor
  time: time transactiontime txntime uhrzeit hora heure
  party: |
    payee merchant merchantname counterparty counterpartyname beneficiary name auftraggeberempfanger
    empfanger begunstigterzahlungspflichtiger beguenstigterzahlungspflichtiger naamomschrijving
  narration: |
    narration description transactiondescription particulars transactionparticulars
    transactiondetails details transactionremarks narrative transaction memo text tekst
    verwendungszweck buchungstext beschreibung libelle concepto descripcion descricao historico
    descrizione omschrijving mededelingen
  notes: remarks notes note comment comments
  debit: |
    debit debits debitamount debitamt amountdebit amountdebited withdrawal withdrawals withdrawalamt
    withdrawalamount withdrawn paidout moneyout out outflow dr dramount soll belastung cargo cargos
    debito
  credit: |
    credit credits creditamount creditamt amountcredit amountcredited deposit deposits depositamt
    depositamount paidin moneyin in inflow cr cramount haben gutschrift abono abonos credito
  amount: |
    amount transactionamount txnamount billingamount amt value betrag umsatz montant importe monto
    valor importo bedrag belopp withdrawaldeposit
  marker: |
    drcr crdr debitcredit creditdebit debitorcredit creditdebitindicator dc cd direction sollhaben
    afbij type transactiontype txntype
  balance: |
    balance closingbalance runningbalance runningbal availablebalance accountbalance balanceamt bal
    saldo kontostand solde
  reference: |
    reference referenceno referencenumber ref refno refnumber refid utr utrno utrnumber chqrefno
    chqrefnumber refnochequeno refchqno chequerefno transactionreference transactionid txnid tranid
    receiptno chequeno chequenumber chqno checknumber referenz referencia
  currency: currency currencycode ccy curr wahrung waehrung devise moneda moeda
  account: |
    account accountnumber accountno acno acctno cardno cardnumber auftragskonto iban konto accountname
  status: status state transactionstatus

# Words within a heading or a title. They are clues, and the cells must bear them out.
# A star is any more letters. In a script without spaces, a word is found anywhere.
clues:
  date: |
    date, dt, day, posted, booked, created, completed, timestamp, *datum*, *dato, *dag, *tag, data,
    datas, fecha*, *paiva*, pvm, kuupaev*, tarih*, tanggal, tarikh, ngay, дата, датум, ημερομηνια,
    תאריך, *تاريخ, تاریخ, दिनांक, तारीख, วันที่, 日期, 日付, 日時, 年月日, 取引日, 利用日, 交易日, 时间, 時間,
    일자, 일시, 날짜, 거래일
  later: |
    value, valuta*, valeur, valor, waluty, wert*, rente*, arvo*, due, settle*, interest, 起息, 入账,
    ערך, valor*
  party: |
    payee*, payer, merchant*, counterpart*, beneficiar*, recipient, vendor, partner*, name, naam,
    navn, namn, nombre, nome, nazwa, nazev, nimi, nev*, *empfanger*, *empfaenger*, auftraggeber*,
    tegenpartij, mottagare, mottaker, modtager, saaja*, maksaja, odbiorc*, nadawc*, kontrahent*,
    gavejas, sanemejs, estabelecimento, comercio, esercente, получател*, контрагент*, 对方户名,
    对方账户名, 交易对方, 商户, 店名, 利用先, 가맹점*, 받는분, 보낸분
  narration: |
    descri*, narrati*, particular*, detail*, memo, *text*, *tekst*, purpose, message, title, info*,
    *zweck, beschreibung, omschrijving*, mededeling*, libell*, intitule, motif, concept*, detalle*,
    glosa, movimiento, historico, lancamento, causale, beskriv*, forklaring, rubrik, viesti, selit*,
    selgitus, opis*, tytul*, tytuł*, popis*, zprava, kozlemeny, megnevezes, paskirtis, aciklama,
    acıklama, keterangan, uraian, noi dung, mo ta, dien giai, описани*, опис, назначени*, призначення,
    основание, детал*, περιγραφη, αιτιολογια, תיאור, פרטים, *وصف, *بيان, شرح, विवरण, รายละเอียด, รายการ,
    摘要, 描述, 说明, 說明, 商品, 附言, 用途, 内容, 내용, 적요, 기재내용
  debit: |
    debit*, debet*, dr, withdraw*, out, outgoing*, outflow*, expense*, spent, spend, charged, soll,
    ausgang, ausgabe*, belastung*, lastschrift*, af, uit, afschrijving*, ut, uttag, ud, havet, hævet,
    cargo*, debe, retiro*, egreso*, gasto*, saida*, uscit*, addebit*, dare, depense*, retrait*,
    obciazen*, wydatk*, vydaj*, terheles, borc, keluar, ghi no, расход*, списан*, дебет*, дебит*,
    витрат*, χρεωση, חובה, *مدين, برداشت, ถอน, 支出, 支, 借方, 借, 转出, 取出, 提款, 引出, 出金, 支払, 利用金額,
    출금*, 찾으신*, 지급*
  credit: |
    credit*, kredit*, kredyt*, kreedit, cr, deposit*, in, incoming*, inflow*, income, received, receipts,
    lodgement*, haben, eingang, einnahme*, gutschrift*, bij, bijschrijving*, inn, ind, insattning,
    innskudd, indsat, abono*, haber, ingreso*, entrada*, entrat*, accredit*, avere, recette*, depot,
    uznan*, wplyw*, wpływ*, prijem, prijmy, jovairas, alacak, masuk, ghi co, приход*, зачислен*,
    поступлен*, кредит*, надходжен*, πιστωση, זכות, *دائن, واریز, ฝาก, 收入, 收, 贷方, 贷, 貸, 转入, 存入, 存款,
    預入, 預り, 預かり, 入金, 입금*, 맡기신*
  amount: |
    amount*, amt, sum, summa, suma, summe, gross, brutto, brut, bruto, lordo, *betrag*, umsatz,
    *bedrag*, *belopp*, *beløp*, *beløb*, belop, belob, montant*, importe*, importo*, monto*, montante,
    valor, quantia, maara, kwota, castka, ciastka, objem, osszeg*, iznos, znesek, tutar*, miktar,
    jumlah, nominal, mutasi, so tien, upphæd, upphæð, сумма, сума, износ, ποσο, סכום, *مبلغ, राशि,
    จำนวนเงิน, 金额, 金額, 发生额, 금액, *금액
  net: net, netto, neto, liquido
  fee: |
    fee, fees, commission*, charges, gebuhr*, gebuehr*, entgelt*, kosten, frais, comision*, comissao,
    tarifa, avgift*, gebyr*, prowizj*, oplata, opłata, poplat*, komisyon, biaya, phi, комисси*, комісі*,
    עמלה, *رسوم, 手续费, 手續費, 手数料, 수수료
  balance: |
    *balance*, bal, *saldo*, solde, sold, *kontostand*, behold*, zustatek, zostatok, egyenleg*, stanje,
    likutis, atlikums, jaak, bakiye*, baki, so du, остаток, баланс, залишок, салдо, υπολοιπο, יתרה,
    *رصيد, مانده, शेष, คงเหลือ, 余额, 餘額, 結餘, 残高, 잔액, *잔액
  currency: |
    currenc*, ccy, *wahrung*, *waehrung*, devise*, divisa, moneda, moeda, munt*, valuta*, valuutta,
    waluta, mena, *deviza*, penznem, para birimi, doviz*, валют*, νομισμα, מטבע, *عملة, 币种, 币别, 幣別,
    货币, 通貨, 통화
  status: status, state, statut, estado, stato, stav, статус, 状态, 狀態, 상태
  # Of the sum that the account was charged, beside that of the purchase.
  billed: |
    billing, billed, settle*, source, account currency, card currency, валюте счета, валюте карты,
    валюті картки, платежа, 结算, 记账, 入账, חיוב
  foreign: |
    foreign, original*, orig, local, target, converted, exchange, fx, fremd*, ursprung*, utl*,
    oorspronkelijk*, origin*, operacji, операции, 外币, 原币, 現地
  # Of a number that is no money, or that does not move the account.
  aside: |
    no, nr, num, number, *nummer, numero, numer, id, code, ref*, check, cheque, chq, symbol, year, month,
    rate, kurs, koers, taux, tax, vat, gst, points, cashback, reward*, quantity, qty, units, shares,
    price, limit, due, minimum, total, opening, count, age, score, percent*, номер, курс, бонус*,
    кэшбэк, 序号, 号, 號, 汇率, 积分, 번호, *번호
  minor: cents, cent, pence, pennies, paise, minor, centavos, centimes, centimos, øre, копейк*
  card: card, cardholder, cardmember, carte, tarjeta, cartao, 卡
  credit_card: |
    credit card, kreditkart*, kreditkort*, creditcard*, carte de credit, tarjeta de credito,
    cartao de credito, carta di credito, кредитн*, 信用卡, クレジットカード, 신용카드
  # What only a card's statement asks for.
  card_terms: |
    minimum payment, minimum amount, min amt due, mindestbetrag, paiement minimum, pago minimo,
    pagamento minimo, минимальный платеж, 最低还款
  opening: |
    opening, previous, beginning, starting, brought forward, balance forward, last statement, alter,
    anfang*, vorig*, beginsaldo, ancien, precedent*, anterior, inicial, initial, iniziale, ingaende,
    poczatkowe, входящий, 期初, 上期
  closing: closing, ending, new, final, neuer, endsaldo, eindsaldo, nouveau, finale, исходящий, 期末
  due: amount due, total due, total dues
  # On a card's statement, a credit with one of these pays its bill.
  card_bill: |
    payment, pymt, pmt, autopay, direct debit, directpay, *zahlung, lastschrift, ausgleich, paiement,
    prelevement, pago, pagamento, *betaling, *betalning, incasso, платеж, погашени*, 还款, 還款, 繳款

# What a whole cell says of its row.
markers:
  out: |
    -, dr, d, db, debit, dbit, debited, debet, debito, withdrawal, w, out, o, outgoing, expense, expenses,
    purchase, s, soll, ausgang, ausgabe, belastung, af, uit, ut, cargo, gasto, egreso, saida, uscita,
    depense, obciazenie, borc, расход, списание, дебет, дебит, дт, χρεωση, חובה, مدين, 支出, 支, 借, 借方,
    出金, 출금
  in: |
    +, cr, c, credit, crdt, credited, kredit, k, kr, credito, deposit, in, i, incoming, income, h, haben,
    eingang, einnahme, gutschrift, bij, inn, abono, ingreso, entrada, entrata, e, recette, uznanie,
    alacak, приход, зачисление, пополнение, кредит, кт, πιστωση, זכות, دائن, 收入, 收, 贷, 贷方, 貸, 入金, 입금
  not_booked: |
    pending, declined, denied, failed, reverted, cancelled, canceled, rejected, void, voided, vorgemerkt,
    abgelehnt, storniert, ausstehend, enattente, annule, refuse, pendiente, cancelado, rechazado,
    reserverat, reservert, отклонено, отменен, 交易关闭, 交易失败, 已关闭
