# Indonesian, Malay, Vietnamese, Filipino, Khmer, Lao, Burmese, Thai, Korean, Japanese and Chinese.
# The last four join their words, so a phrase matches wherever its letters stand.
went_out: |
  didebet, didebit, terdebet, terdebit, dibayar, dibayarkan, terkirim, dikirim, ditarik, dipotong, terpotong, membayar, mengirim, bị trừ, ghi nợ, nagbayad, nagpadala
  เงินออก, ถูกหัก, หักบัญชี, โอนออก, 출금, 支出, 扣款, 出金
  keluar dari rekening|rek|akun|akaun
  pembayaran|bayaran anda .. .. diterima|terima, kami telah? menerima|terima pembayaran|bayaran, đã thanh toán, nagbayad, naibayad, ibinawas
  ditolak dari|daripada akaun, tài|tk ~ ~ giảm <amount>, đã chuyển|rút
  បានទូទាត់, បានកាត់, ເງິນອອກ, ပေးချေပြီး, nabawas, nag withdraw
came_in: |
  dikreditkan, diterima, menerima, dana|uang|transfer masuk, dikembalikan, ghi có, nhận được, nakatanggap, natanggap
  เงินเข้า, รับโอน, ได้รับเงิน, รับเงิน, เงินโอนเข้า, 입금, 收入, 存入, 转入, 入账, 入金
  masuk ke rekening|rek|akun|akaun
  telah|sudah masuk, pumasok
  tài|tk ~ ~ tăng <amount>, được cộng
  បានទទួល, ເງິນເຂົ້າ, လက်ခံရရှိ*
outgoing: |
  pembayaran, pembelian, penarikan, tarik tunai, debet, belanja, bayaran, thanh toán, rút tiền
  ชำระ, จ่าย, ถอน, ซื้อ, หัก, ใช้บัตร, มียอดใช้, 결제, 승인, 사용, 消费, 支付, 转出, 取款, 利用, 支払
incoming: setoran, setor tunai, kredit, gaji, pengembalian, hoàn tiền, ฝาก, คืนเงิน, เงินเดือน, 환불, 승인취소, 退款, 返金
transfer: transaksi, giao dịch, chuyển khoản, โอน, รายการ, 이체, 转账, 交易, 振込
not_movement: kartu|kad kredit|debit|debet, 사용가능, ใช้จ่ายได้, 支付宝
done: berhasil, sukses, berjaya, thành công, สำเร็จ, เรียบร้อย, 완료, 成功
failed: |
  gagal, ditolak, tidak berhasil|cukup|mencukupi, không thành công, thất bại, ไม่สำเร็จ, ไม่เพียงพอ, ปฏิเสธ, 거절, 실패, 부족, 失败, 不足
  dibatalkan, tidak dapat, ไม่สามารถ, không đủ
future: akan, sẽ được|bị, จะถูกหัก, จะหัก, 예정, 将于, 予定
due: |
  jatuh tempo, segera bayar, đến hạn, ครบกำหนด, กรุณาชำระ, โปรดชำระ, ชำระภายใน, 到期, 应还, sebelum tanggal|tgl, trước ngày
  กำหนดชำระ, ยอดขั้นต่ำ, pembayaran minimum
offer: diskon, dapatkan, hadiah, khuyến mãi, ưu đãi, โปรโมชั่น, ส่วนลด, สมัคร, ลุ้น, 광고, 优惠
code: kode verifikasi|rahasia, mã xác thực|nhận, รหัสผ่าน, รหัสยืนยัน, 인증번호, 验证码, 認証コード, 確認コード
aside: jika, jangan, hubungi, หากไม่, สอบถาม, 如非
refund: pengembalian, dikembalikan, hoàn tiền, คืนเงิน, 환불, 승인취소, 退款, 返金
card: kartu, บัตร, 카드, カード
to_owner: ke rekening|rek anda, เข้าบัญชี, เข้าบช, เข้า <account>, ke|kepada akaun|akun anda
from_owner: dari rekening|rek anda, จากบัญชี, จากบช
business: nasabah, pelanggan, rekening, yth, số dư, quý khách, บัญชี, บช, คงเหลือ, ยอดเงิน, 잔액, 발신, 카드, 余额, 账户, 尾号, 残高
personal: aku, gue, kamu, saya, mbak, wkwk*, ครับ, จ้า, นะ, 我
greeting: yth, halo
you: anda
remark: ket, keterangan, berita, nd
recurring: cicilan, angsuran, tagihan, ค่างวด
own: antar rekening sendiri, akaun sendiri, rekening sendiri, ระหว่างบัญชีตนเอง
top_up: top up|saldo ~ saldo|gopay|ovo|dana|shopeepay, isi saldo, tambah nilai, nạp tiền vào ví
card_bill: pembayaran|bayaran tagihan? kartu|kad kredit, thanh toán dư nợ, ชำระค่าบัตรเครดิต, 信用卡还款
payment: pembayaran, bayaran, thanh toán, ชำระ
bill: tagihan, bil, polis, hóa đơn, ค่าบริการ, ค่าไฟ
not_status: ditolak dari|daripada akaun
request: ^konfirmasi|sahkan|setujui, silakan|sila|mohon|harap konfirmasi|sahkan|bayar|lakukan, vui lòng thanh|xác, กรุณายืนยัน, 请确认
handed: mengirim, dikirim, membayar, dibayarkan
credit_card: kartu|kad kredit, thẻ tín dụng, บัตรเครดิต, 信用卡
balance: 余额, 残高, 잔액, số dư, คงเหลือ, ใช้ได้, សមតុល្យ
fee: phí, ค่าธรรมเนียม, 수수료, 手续费
