# Hindi, Marathi, Nepali and Urdu, in their own scripts and in Latin letters.
groups:
  verb: डेबिट क्रेडिट जमा कट काट काटा काटे काटी भुगतान प्राप्त debit credit jama kat cut deduct
  will: जाएगा जाएगी जाएंगे जायेगा जायेगी जायेंगे होगा होगी होंगे होईल होतील हुनेछ hoga hogi honge jayega jayegi jayenge jaega
  done: किया किए किये की हुआ हुए हुई हुये हो झाले झाला केले भयो भएको गरिएको kiya kiye ki hua hue hui huay huwa ho
  account: खाते खाता खात्यात खातामा अकाउंट khate khata khaate account a/c wallet
went_out: |
  डेबिट|नामे|खर्च|भुगतान|अदा|कटौती $done, निकाले, निकाला, निकाली, काटे, काटा, काटी, कट गए|गया|गये|गई, कटे, भेजे, भेजा, भेजी, चुकाए, चुकाया
  वजा, काढले, पाठवले, भरले, झिकिएको, debit|kharch|bhugtan|payment|ada|deduct $done, kat|cut gaye|gaya|gayi|liye, <amount> kate, kaate
  nikale, nikala, nikali, bheje, bheja, bheji, bhej diye|diya, kist|emi|kisht .. .. jama, किस्त|प्रीमियम .. .. जमा|प्राप्त
  आपका|आपके .. भुगतान .. प्राप्त, ادا کر|کی|کیے|کیا, بھیجے, بھیج دیے|دیا, منہا, نکالے, کٹوتی
  bhej di, kaat|kat liya|li|gayi|gaya, katoti
  नावे $done, नामे, कपात, वळते, तिर्नुभयो, भुक्तानी $done, काटियो, काटिएको, निकल गए|गया|गये, nikal gaye|gaya, chuka diya|diye, chukaya
  बिल|प्रीमियम|फीस|शुल्क .. जमा, प्रीमियम|किस्त .. मिल गया|गई, bill|premium|fees .. jama, کاٹ لیے|لی|لیا, کٹ گئے|گیا
came_in: |
  जमा, क्रेडिट $done, प्राप्त, मिले, मिला, मिळाले, जम्मा, आपको .. भेजे|भेजा, वापस .. $done|दिए|दिया, आए, आ गए|गया
  jama, credit $done, prapt, <amount> mile|mila, mil gaye|gaya, aaye, aa gaye|gaya, wasool, wusool, mosool, aapko|apko .. bheje|bheja
  aap|ap ko .. bheje|bheja, bheje .. aapke|apke $account, भेजे .. आपके $account में, موصول, وصول, جمع
  किस्त .. आपके ~ $account ~ में जमा, kist|kisht .. aapke|apke ~ $account ~ me|mein jama, पहुंच गए|गया|गई, pahunch gaye|gaya, डाले, डाल दिए|दी
  मिल गए|गया|गई
moved: ट्रांसफर $done, अंतरित, हस्तांतरित, transfer $done, منتقل
outgoing: डेबिट, भुगतान, निकासी, आहरण, खरीद, खरीदारी, रिचार्ज, पेमेंट, भुक्तानी, bhugtan, nikasi, adaigi, ادائیگی
incoming: क्रेडिट, वेतन, ब्याज, रिफंड, कैशबैक
transfer: लेनदेन, लेन देन, ट्रांसफर, अंतरण, व्यवहार
not_movement: डेबिट|क्रेडिट कार्ड|सीमा|लिमिट, जमा करें|करे|कराएं|करना|करने|करा, jama kare|karein|karen|karna|karaye, प्राप्त करें|करने
done: सफल, सफलतापूर्वक, यशस्वी, safal, kamyab, ho gaya|gayi, کامیاب*
failed: असफल, विफल, अस्वीकृत, अपर्याप्त, रद्द, अयशस्वी, नहीं $done|सका, asafal, fail, nahi|nahin $done, ناکام
future: $verb .. $will, $will, कटेगा, कटेगी, कटेंगे, katega, kategi, katenge, جائے گا|گی, lagega, लगेगा, katni|katna hai, karne ke liye, करने|भेजने के लिए
request: |
  अनुरोध, मांगे, भुगतान करें, जमा करें|कराएं, jama kare|karein|karen, bhugtan|pay|payment kare|karein|karen
  ada kare|karein|karen
  पुष्टि करें, स्वीकार करें, confirm|approve kare|karein|karen
due: देय, बकाया है, अंतिम तिथि, समाप्त, baki|baaki|bakaya hai, due hai, واجب الادا, akhri|aakhri tareekh|tarikh, آخری تاریخ
offer: पाएं, पाएँ, पाइए, जीतें, ऑफर, छूट, आवेदन करें, payein, paaye, paiye, jeeto, jeetein, recharge kare|karein|karen
code: ओटीपी, सत्यापन कोड, تصدیقی کوڈ, code hai, कोड है
aside: यदि, अगर, agar, yadi, किसी से|को|के, kisi se|ko|ke, शिकायत, सहायता के
not_status: aapne nahi, आपने नहीं
refund: रिफंड, वापस, वापसी, wapas, vapas, واپس
to_owner: $account .. में|me|mein
from_owner: $account .. से|se|मधून
owed: बकाया, bakaya
reference: संदर्भ, sandarbh
business: प्रिय, ग्राहक, खाते, खाता, खात्यात, खात्यातून, शेष, राशि, संदर्भ, लेनदेन, कृपया, सफल, देय, डेबिट, क्रेडिट, priya grahak, grahak, khate, khata, rashi, kripya, safal, صارف, اکاؤنٹ, بیلنس
personal: |
  मैं, मैंने, मुझे, मेरा, मेरे, मेरी, तू, तुम, तुझे, तुम्हें, तेरे, भाई, यार, बेटा, पापा, मम्मी, देना, लेना, मी, मला, तुला, میں نے, مجھے, بھائی, یار
  maine, mujhe, mera, mere ko|paas|liye, meri, tujhe, tum, tumhe, tera, tere, bhai, bhaiya, yaar, beta, didi, dena, kya, kab, kal, dunga, dungi
greeting: प्रिय, नमस्ते
same_sum: राशि, rashi
you: aap, aapko, aapke, aapne, aapka, apke, apne, apko, आप*, آپ
recurring: किस्त, प्रीमियम, kist, kisht, qist
own: अपने ही? खातों|दूसरे, apne hi? khaton|dusre
savings: एफडी, आरडी, सावधि|आवर्ती जमा
card_bill: क्रेडिट कार्ड .. बिल|बकाया
earnings: ब्याज, वेतन, पेंशन, सब्सिडी, छात्रवृत्ति, byaj
payment: भुगतान, पेमेंट, भरणा, भुक्तानी, bhugtan, adaigi, ادائیگی
bill: बिल, बिजली, पॉलिसी, उपभोक्ता, वीज*, bijli, بل
handed: भेजे, भेजा, भेजी, bheje, bheja, bheji, bhej diye|diya|di, بھیجے, पाठवले
credit_card: क्रेडिट कार्ड, کریڈٹ کارڈ
card: कार्ड, کارڈ
acknowledged: भुगतान .. प्राप्त|मिल, payment|bhugtan .. mil|prapt
by_card: कार्ड ~ से, card ~ se
