# Kazakh, Kyrgyz, Uzbek, Tajik, Turkmen and Mongolian.
went_out: төленді, алынды, шешілді, жұмсалды, төлөндү, чегерилип алынды, yechildi, yechib olindi, to'landi, sarflandi, пардохт шуд, tölendi
came_in: түсті, есептелді, толықтырылды, толукталды, келип түштү, tushdi, to'ldirildi, kelib tushdi, ворид шуд, geldi
outgoing: сатып алу, төлем, шешіп алу, ақша алу, сатып алуу, төлөм, xarid, to'lov, chiqim, yechish, yechib olish, пардохт, харид, хароҷот, söwda, töleg, зарлага
incoming: толықтыру, түсім, қайтару, жалақы, толуктоо, kirim, to'ldirish, tushum, qaytarish, воридот, орлого
transfer: аударым, которуу, o'tkazma, amaliyot, интиқол, гүйлгээ
done: сәтті, ийгиликтүү, muvaffaqiyatli
failed: жеткіліксіз, бас тарт*, жетишсиз, rad etildi, yetarli emas
offer: жеңілдік*, chegirma*
code: құпия, tasdiqlash kodi
refund: қайтару, qaytarish
amount: сомасы, суммасы, miqdor*, маблағ
balance: қолжетімді, қалдық, калдык, жеткиликтүү, qoldiq, mavjud, бақия, galyndy, үлдэгдэл
business: қолжетімді, қалдық, qoldiq, hurmatli, құрметті
