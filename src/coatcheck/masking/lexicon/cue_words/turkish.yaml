groups:
  account: hesabınıza kartınıza
went_out: |
  harcadınız, ödediniz, ödendi, ödenmiştir, çekildi, çekilmiştir, gönderdiniz, gönderildi, gönderilmiştir, tahsil edildi|edilmiştir, çıkış oldu
  harcama*|alışveriş*|ödeme*|transfer* yaptınız, çektiniz, düşüldü, düşülmüştür
  ödemeniz .. .. alınmıştır|alındı, kesildi, kesilmiştir
came_in: |
  yatırıldı, yatırılmıştır, yattı, geldi, gelmiştir, gönderdi, giriş oldu, iade edildi|edilmiştir, $account .. .. gönderildi|gönderilmiştir|aktarıldı|geçti
  aldınız, yüklendi, yüklenmiştir, $account .. .. yansıtıl*|geçmiştir
moved: aktarıldı, aktarılmıştır
outgoing: harcama*, alışveriş*, ödeme*, para çekme, giden
incoming: gelen, iade*, maaş*, para girişi|yatırma
transfer: havale*, eft, transferi, işlem*
done: yapıldı, yapılmıştır, gerçekleşti, gerçekleşmiştir, gerçekleştirildi, gerçekleştirilmiştir, onaylandı, başarıyla
failed: |
  reddedil*, başarısız, yetersiz, gerçekleştirileme*, onaylanmadı, gerçekleşmedi
  yapılama*, gerçekleşeme*, onaylanma*, iptal edil*, ödeneme*
future: yapılacak*, edilecek*, çekilecek*, ödenecek*, gerçekleşecek*, gönderilecek*, alınacak*, yatırılacak*
due: son ödeme, ekstre*, hatırlat*, asgari, dönem borcu*, ödeme tarihi, tarihine kadar
offer: kampanya*, fırsat*, indirim*, kazanın, kazanmak, hediye, promosyon*, seni|sizi bekliyor, ret yaz*, başvur*
code: şifre*, doğrulama|onay kodu*
aside: kimseyle, bilgi için, size ait değilse
refund: iade*
own: hesaplarınız arası*, virman
card_bill: kart|kartı|kartınızın borcu*, kartınıza .. .. ödeme*, kartınıza .. borç ödeme*
credit_card: kredi kart*
card: kartınız*
to_owner: $account
from_owner: hesabınızdan, kartınızdan, kartınızla
business: sayın, değerli, müşteri*, hesabınız*, kartınız*, bakiye*, nolu, tarihinde, işyerinde*, firmasından
personal: bana, sana, kanka, abi, abla, canım, gönderdim, attım
greeting: sayın
remark: açıklama
recurring: taksit*, aidat*, abonelik*
savings: vadeli hesab*, birikim hesab*, kumbara*
earnings: faiz*, maaş*
payment: ödeme*
bill: fatura*, poliçe*
request: onaylayın*, onayınız*, onaylamak için
available: kalan, kullanılabilir
balance: bakiye*
