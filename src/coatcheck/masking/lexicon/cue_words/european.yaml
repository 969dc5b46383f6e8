# German, Dutch, Italian, Czech, Slovak, Polish and Scandinavian.
went_out: |
  abgebucht, belastet, bezahlt, abgehoben, gesendet, ausgegeben, afgeschreven, betaald, addebitat*, pagato, prelevato, speso, inviato
  zaplacen*, zaplatili, odeslán*, odešl*, odepsán*, stržen*, zapłacono, pobrano, obciążon*, dragits, betalt
  ihre zahlung .. .. erhalten|eingegangen, eingezogen, uw|je betaling .. .. ontvangen, ricevuto il tuo|suo pagamento, otrzymaliśmy ~ wpłatę|płatność
  snížil*, snížen*, znížen*
came_in: |
  gutgeschrieben, eingegangen, erhalten, erstattet, bijgeschreven, ontvangen, accreditat*, ricevuto, rimborsat*
  připsán*, přijat*, přišl*, pripísan*, otrzymał*, wpłynęł*, mottagit, mottatt, modtaget
  gestort, teruggestort, zaksięgowano wpłatę
  hat ihnen|dir .. gesendet|geschickt|überwiesen|bezahlt, ti|le ha|hanno inviato|pagato|mandato, heeft je|u .. betaald|gestuurd, vám poslal*, przesłał* ci
  zvýšil*, zvýšen*, navýšen*
moved: überwiesen, overgemaakt
outgoing: |
  zahlung, kartenzahlung, abbuchung, lastschrift, belastung, einkauf, abhebung, auszahlung, ausgang, betaling, acquisto, prelievo, addebito
  platba, výběr, výber, nákup, odchozí, úhrada, inkaso, płatność, wypłata, zakup, obciążenie, wychodzący, blik, kortköp, uttag, kjøp, køb
  autoryzacja
  incasso, domiciliëring, dauerauftrag
  aankoop, wyplata, blokada, transakcja kartą, odchod
  przelew wych
incoming: |
  gutschrift, eingang, zahlungseingang, geldeingang, gehalt, einzahlung, erstattung, rückerstattung, accredito, stipendio, rimborso
  příchozí, příchozí platba|úhrada, prichádzajúca platba, vklad, příjem, vrácení, wpływ, wpłata, uznanie, przychodzący, zwrot, insättning
  zasilenie, kredit na
  przelew przych
transfer: überweisung, umsatz, transaktion, bonifico, převod, transakce, przelew, transakcja
done: erfolgreich, ausgeführt, eseguito, effettuato, autorizzat*, proveden*, zrealizowan*
failed: |
  abgelehnt, fehlgeschlagen, nicht ausgeführt|möglich, geweigerd, mislukt, rifiutat*, negat*, zamítnut*, neproveden*, nedostate*, odrzucon*, odmowa
  konnte|konnten .. nicht, non riuscit*, niet gelukt
future: wird, werden, wordt, verrà, sarà addebitat*|accreditat*, bude, zostanie
due: |
  fällig, erinnerung, mahnung, bitte .. zahlen|überweisen, scadenza, splatnost*, uhraďte, termin płatności|spłaty, przypominamy
  bis zum <number>, entro il <number>, do zapłaty, te betalen
offer: angebot, rabatt, gutschein, sconto, offerta, sleva, nabídka, promocja
code: ihre|die tan, tan <otp>|<number>|lautet|für, sicherheitscode, bestätigungscode, freigabecode, verificatiecode, codice, heslo, hasło
aside: falls|wenn sie, pokud, jeśli, se non
refund: erstatt*, rückerstattung, storno, rimbors*, vrácení, zwrot
own: umbuchung, eigenes konto, mezi vlastními, przelew własny, giroconto, eigen rekening*, eigenen konten
card: karte, kreditkarte, kartou, kartą, carta, kort, karty
to_owner: |
  auf ihr|ihrem konto, na váš? účet
  a tuo|suo|vostro favore, sul tuo|suo conto, op uw|je rekening, na twoje|twój konto|rachunek, zu ihren gunsten, auf dein|deinem konto
from_owner: |
  von ihrem konto, z vašeho? účtu|rachunku|rach
  dal tuo|suo conto, van uw|je rekening, z twojego konta|rachunku, von deinem konto
business: ihr|ihre|ihrem konto|karte|bestellung|termin|paket|sendung, kontostand, rechnung, sehr geehrte*, guten tag, zůstatek, účtu, dostępne, gentile cliente
personal: ich, mich, dich, ik, jij, ciao, ahoj, cześć
greeting: hallo, herr, frau, gentile
request: |
  vraagt je|u, betaalverzoek
  bestätigen sie, bitte .. bestätigen|freigeben, ^conferma|autorizza, ^bevestig, potvrďte, potwierdź
you: sie, ihr, ihre, ihnen, ihrem, du, dir, u, je, hai, ti
remark: verwendungszweck, omschrijving, causale, tytuł, zpráva
recurring: abo, abonnement, rata, splátka
savings: auf|von ihr|ihrem|dein|deinem tagesgeld*|sparkonto|festgeld*, naar|van je|uw spaarrekening, salvadanaio
earnings: zinsen, rente, interessi, gehalt
credit_card: kreditkarte*, carta di credito
balance: zůstatek, zostatok, disponibilní, dostępne, beschikbaar
amount: kwota, kwotę, částka, čiastka, betrag
account: účet, účtu, rachunek, rachunku
card_bill: spłata karty
