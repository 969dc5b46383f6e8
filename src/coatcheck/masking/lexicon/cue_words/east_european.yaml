# Serbian, Croatian, Bosnian, Slovene, Macedonian, Bulgarian, Romanian, Albanian, Hungarian, Greek,
# Lithuanian, Latvian, Estonian and Finnish.
went_out: |
  zadužen*, terećen*, plaćeno, platili, isplaćeno, podignuto, naplaćeno, bremenjen*, платени, платихте, изтеглени, удържани
  debitat*, ai|ați|a|fost plătit, poslano, poslato, achitat, retras, u debitua, paguat, terheltük, levontuk, fizetett, χρεώθηκε, πληρώσατε
  nurašyt*, apmokėta, sumokėta, norakstīt*, samaksāt*, debiteeritud, veloitettu, maksoit
came_in: |
  uplaćen*, primili, račun .. odobren, odobren za iznos, заверен*, постъпил*, получихте, alimentat*, creditat*, încasat*, primit, u kreditua
  jóváírtuk, jóváírva, érkezett, πιστώθηκε, λάβατε, įskaityt*, gauta, papildyta, ieskaitīt*, saņemt*, laekus, laekunud, saapunut
outgoing: |
  odliv, odljev, isplata, plaćanje, kupovina, kupnja, zaduženje, terećenje, podizanje, korišćenje|upotreba kartice, odlivi, plačilo, nakup, dvig
  плащане, теглене, покупка, изходящ, plată de|cu|la|pos|online, retragere, cumpărare, cumpărătur*, achitare, debitare, pagesë, blerje, tërheqje
  vásárlás, terhelés, készpénzfelvét*, kifizetés, beszedés, kimenő, αγορά, ανάληψη, πληρωμή, χρέωση
  pirkimas, pirkinys, apmokėjimas, mokėjimas, išgryninimas, pirkums, maksājums, izmaksa, kaardimakse, väljamakse, korttimaksu, veloitus, nosto
incoming: |
  priliv, priljev, uplata, odobrenje, povraćaj, povrat, zarada, nakazilo, постъпление, захранване, вноска, входящ, заплата
  încasare, alimentare, suplinire, depunere, creditare, salariu, rambursare, depozitim, jóváírás, befizetés, bejövő, munkabér, visszatérítés
  κατάθεση, πίστωση, μισθοδοσία, επιστροφή, įplauk*, papildymas, grąžinimas, ienākošs, iemaksa, atmaksa, laekumine, sissemakse, tagastus
transfer: transakcija, prenos, tranzacție, превод, átutalás, tranzakció, συναλλαγή, μεταφορά, operacija, pervedimas, darījums, tehing, ülekanne
done: uspešn*, uspješn*, izvršen*, efectuat*, reușit*, aprobat*, sikeres, εγκρίθηκε, sėkming*, veiksmīg*
failed: |
  odbijen*, neuspe*, neuspje*, nedovoljn*, zavrnjen*, отказан*, недостатъчн*, respins*, refuzat*, eșuat*, nereușit*, fonduri insuficiente
  sikertelen, elutasít*, fedezethiány, απορρίφθηκε, atmest*, nepakank*, noraidīt*, ebaõnnest*, hylätty
future: biće, bit će, ще бъде, va fi, urmează, fogjuk, θα, tiks
due: |
  dospeva, dospijeva, dospeć*, podsećamo, podsjećamo, падеж, напомняме, scaden*, vă|îți reamintim, esedékes*, határid*, emlékeztet*, λήγει, primename
  минимална вноска, платим* до, plata minimă, minimalna uplata
offer: popust*, ponud*, отстъпк*, reducere, ofertă, kedvezmény*, ajánlat*, προσφορά, έκπτωση, nuolaid*, atlaide, preaprobat*
code: jednokratn*, lozinka, парола, codul, cod de, jelszó*, biztonsági|megerősítő kód*, κωδικός, kodas, kods
refund: povraćaj, povrat, rambursare, visszatérítés, επιστροφή, grąžinimas, atmaksa, tagastus
card: kartic*, карта, cardul, kártya*, kártyá*, κάρτα, kortel*, kaart
account: račun, računa, računu, сметка, contul, számla*, számlá*, λογαριασμ*, sąskait*, konts
amount: iznos, iznosu, znesek, suma, összeg, ποσό
balance: stanje, raspoloživo, razpoložljivo, наличност, салдо, налични, disponibil*, soldul, sold curent|final, разполагаем*, egyenleg*, υπόλοιπο, διαθέσιμο, likutis, atlikums, pieejams, jääk, gjendja
fee: provizija, naknada, такса, comision, jutalék, προμήθεια, díj, költség
to_owner: na vaš račun, în contul, по сметка
from_owner: sa|s vašeg? računa, din contul, от сметка
atm: bankomat*, bancomat*, készpénzfelvét*
business: stanje, iznos, raspoloživo, poštovani, disponibil, egyenleg*, наличност
greeting: poštovani, poštovana, stimate, stimată, tisztelt, kedves
own: între conturile, saját számlá*
