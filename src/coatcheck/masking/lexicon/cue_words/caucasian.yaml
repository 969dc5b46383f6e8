# Georgian, Armenian and Azerbaijani.
went_out: ჩამოგეჭრათ, ჩამოიჭრა, გადაიხადეთ, գանձվել, ելքագրվել, վճարվել, ödənildi, silindi, çıxıldı, tutuldu, köçürdünüz
came_in: ჩაგერიცხათ, ჩაირიცხა, დაგერიცხათ, մուտքագրվել, համալրվել, ստացել, daxil oldu|olub|olmuşdur, artırıldı, yükləndi
outgoing: |
  გადახდა, შესყიდვა, განაღდება, გატანა, ჩამოჭრა, საბარათე ოპერაცია, ելք, elq, ելքագրում, վճարում, գնում, կանխիկացում, գանձում
  ödəniş, məxaric, nağdlaşdırma, alış veriş, silinmə, çıxarış
incoming: ჩარიცხვა, შემოტანა, დაბრუნება, ხელფასი, մուտք, mutq, մուտքագրում, համալրում, վերադարձ, աշխատավարձ, mədaxil, geri qaytarma, əmək haqqı, balans artımı
transfer: გადარიცხვა, ოპერაცია, ტრანზაქცია, փոխանցում, գործարք, köçürmə, əməliyyat
done: წარმატებით, შესრულდა, հաստատված, կատարվել, uğurla, uğurlu
failed: უარყოფილ*, ვერ შესრულდა, არასაკმარის*, մերժվ*, անբավարար, imtina, uğursuz, kifayət deyil|qədər
due: შეგახსენებთ, დავალიანება, հիշեցնում, xatırlad*, son ödəniş
offer: ფასდაკლება, შეთავაზება, զեղչ*, endirim*, kampaniya*
code: კოდი, կոդ, կոդը, ծածկագիր*, şifrə*, təsdiq kodu
refund: დაბრუნება, վերադարձ, geri qaytarma
card: ბარათ*, քարտ*
account: ანგარიშ*, հաշիվ*, հաշվին, հաշվից
amount: თანხა, գումար*, məbləğ
balance: ნაშთი, ბალანსი, ხელმისაწვდომი*, մնացորդ*, հասանելի, qalıq
fee: საკომისიო, միջնորդավճար
to_owner: հաշվին, քարտին
from_owner: հաշվից, քարտից
atm: განაღდება, ბანკომატ*, կանխիկացում, nağdlaşdırma
business: ნაშთი, ბალანსი, մնացորդ*, qalıq, məbləğ, hörmətli
