# Swahili, Amharic, Afrikaans, Kinyarwanda, Somali, Hausa and Malagasy.
went_out: |
  umetuma, umemtumia, umelipa, umelipia, umetoa, umenunua, umehamisha, imetumwa, zimetumwa, imelipwa, zimelipwa, imekatwa, umekatwa, zimekatwa, kimetolewa, imetolewa, zimetolewa
  ከፍለዋል, ልከዋል, አስተላልፈዋል, ገዝተዋል, አውጥተዋል, ወጪ, ተቀንሷል, ተከፍሏል, ሞልተዋል
  imetoka, zimetoka, umefanikiwa kutuma|kulipa|kutoa|kununua|kuhamisha, umechangia, kimetumwa, kimelipwa, kimekatwa
  ተላልፏል, ተልኳል, ተቆርጧል
  tumepokea malipo, malipo yako .. .. yamepokelewa|yamepokewa, umelipishwa, umetozwa, umetumia
  onttrek, betaal aan, gedebiteer, wohereje, wishyuye, wabikuje, ayaad u dirtay|wareejisay, ka tura|biya, nandefa, nandoa
came_in: |
  umepokea, umepata, umeweka, umewekewa, umetumiwa, amekutumia, imewekwa, zimewekwa, kimewekwa, imeingia, zimeingia, imeingizwa, umerudishiwa, imerudishwa, zimerudishwa
  ተቀብለዋል, ገቢ, ደርሶዎታል, ተልኮልዎታል
  imepokelewa, zimepokelewa, kimepokelewa, umelipwa, amekulipa, kimeingia, umeongezewa
  umeingia, yameingia, umeingizwa, umewekwa, yamewekwa, zimeingizwa, ameweka, amekuwekea, imeongezwa
  zimefika, imefika, umefika, yamefika
  ontvang, gekrediteer, inbetaal, wakiriye, ka heshay, ka karɓi, nahazo, voaray
outgoing: malipo, ununuzi, kutoa, ክፍያ, onttrekking, debietorder
transfer: muamala, uhamisho
done: imethibitishwa, imekamilika, umekamilika, yamekamilika, umefanikiwa, kikamilifu, በተሳካ
failed: |
  haujafanikiwa, haukufanikiwa, imeshindikana, umeshindwa, halitoshi, haitoshi, hauna salio, huna salio, አልተሳካም
  haikufanikiwa, haujakamilika, imekataliwa, umekataliwa, umesitishwa, samahani, በቂ አይደለም
  afgekeur, onvoldoende, ntibyakunze
future: |
  itakatwa, utakatwa, zitakatwa, itatumwa, utapokea, utatozwa, inashughulikiwa
  inasubiri, unasubiri, yanasubiri, thibitisha, weka|ingiza namba ya siri
request: tafadhali lipa, ombi
due: kumbusho, unadaiwa, deni, kabla ya
offer: ofa, shinda, jishindie, pata, bure, furahia, upate, ujishindie, zawadi, bonasi
code: namba|nambari yako? ya siri|uthibitisho, msimbo, ማረጋገጫ ኮድ
aside: usitoe, usimpe, kwa msaada|maelezo
refund: umerudishiwa, imerudishwa, zimerudishwa, ተመላሽ
reference: kumbukumbu, muamala, risiti
business: salio, mteja, muamala, kumbukumbu, akaunti, imethibitishwa, ada, ሂሳብ*, ደንበኛ*, ግብይት, የግብይት
personal: mimi, nitumie, nimetuma, nimekutumia, nitakutumia, naomba, niaje, ^sasa, mambo, poa, kaka, dada, rafiki, እኔ
greeting: mpendwa, ndugu, ውድ
to_owner: kwenda akaunti yako, kwenye|katika akaunti|pochi yako
from_owner: kutoka kwenye? akaunti yako, ከሂሳብ*
to_other: kwenda
incoming: mshahara, amana, gawio, ደመወዝ*, salaris, terugbetaling
own: kati ya akaunti zako, kutoka akaunti yako .. kwenda akaunti yako
savings: kwenda|kutoka|kwenye ~ akiba|kibubu, m pawa, m koba
earnings: riba, faida, mshahara
payment: malipo, ክፍያ*
bill: bili, ankara, umeme, maji, mkopo
you: yako, lako, wako, zako
handed: imetumwa, zimetumwa, kimetumwa, imelipwa, zimelipwa
balance: beskikbaar, beskikbare, balans, asigaye, haraagaagu, haraagaaga
fee: fooi, ikiguzi, makato
card: kaart
account: rekening
