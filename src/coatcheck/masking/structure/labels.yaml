# What a heading, a key or a flag says that its value is. Accents, case and a plural's "s" do not
# matter, and two words may be written here as one. The first list that has one of its words
# decides, so "customer phone" is a phone.
#
# After a `?`, the word only hints: in a prompt, the values must also look the part.
# `password` is a secret that may be an ordinary word. The others that are no placeholder's kind:
#   setting  a program's own number        plain  nothing private
#   file     a file's name                 place  York is no person here
- amount: creditlimit hourlyrate dayrate dailyrate payrate hourlypay minimumpayment
- setting: max min maximum minimum threshold limit timeout ttl length len size enabled disabled
    policy version port regex pattern format expiry expire expiration lifetime retry retries
    interval precision scale
- password: password passwd passcode passphrase pwd pw psk passwort kennwort contraseña senha
    motdepasse wachtwoord lösenord hasło şifre parola пароль 密码 密碼 パスワード 비밀번호 पासवर्ड
- plain: secretname secretref secretkeyref tokenurl tokentype tokencount useragent hostname
- secret: secret token apikey accesskey privatekey secretkey signingkey masterkey licensekey
    credential cred pin cvv cvc otp geheimnis secreto clave chave токен 密钥
- file: file filename filepath path attachment
- email: email mail correo courriel почта 邮箱 メール
- id: dob birth birthday birthdate born geburtsdatum geboren nacimiento nascimento naissance nascita
    geboortedatum рождения 出生 生日 生年月日 생년월일 जन्म ssn socialsecurity nino ninumber nhs
    nationalid nationalinsurance taxid taxnumber taxno passport pasaporte passaporte passeport
    reisepass aadhaar aadhar nif nie dni cpf cnpj curp bsn pesel mrn medicalrecord steuerid
    personalnummer kundennummer matricule matricula driverslicense driverlicense policynumber
    policyno badge
    secu nhi 会員番号 паспорт инн снилс табельный 身份证 护照 工号 社員番号
- plain: percent percentage pct count qty quantity rating rank type status category method
    currency
- phone: phone telephone tel mobile fax whatsapp msisdn telefon telefono telefone celular movil
    portable handy телефон 电话 手机 電話 携帯 전화 फोन मोबाइल
- phone?: cell
- ip?: ip
- address: street streetaddress homeaddress postcode postal zip zipcode pincode anschrift strasse
    plz cep domicilio addressline 住所 住址
- address?: address addr adresse direccion endereco indirizzo адрес 地址 주소 पता
- id?: sin pan tin licence license
- amount: salary salarie wage
- amount?: per
- plain: date day month year time age hour week quarter datum fecha jahr alter edad idade дата
- balance: balance saldo kontostand solde overdraft остаток баланс 余额 残高 잔액
- amount: amount amt cents pay payment bonus commission compensation ctc income earning price cost fee
    debit credit deposit withdrawal subtotal owed owing debt arrears loan rent allowance deduction
    pension refund payout principal fare donation beløp belopp
    gehalt lohn brutto netto betrag preis kosten salaire montant prix salario
    sueldo importe monto precio preco stipendio importo salaris bedrag зарплата оклад сумма цена
    वेतन राशि 工资 薪资 月薪 金额 給与 年収 金額 급여 금액 الراتب المبلغ
- amount?: paid revenue sale turnover profit loss charge tax vat spend spent spending expense budget
    total net gross due premium worth outstanding umsatz valor
- person?: manager supervisor owner lead head member author assignee approver reporter reviewer by
- place: city country state region town province stadt ort ciudad cidade ville город
- plain: product item department dept team project title role job plan course subject brand model
    column field table feature service description note comment host server url uri endpoint image
    namespace database driver provider
- card: card karte tarjeta cartao carte карта 卡号
- term?: company employer vendor supplier merchant organisation organization firm business firma
    empresa entreprise
- person: firstname lastname fullname givenname familyname middlename maidenname legalname fname
    lname surname forename nickname nextofkin prenom vorname nachname apellido sobrenome cognome
    achternaam voornaam фамилия фио 姓名 氏名 성명
- term?: username login handle
- person?: name nom nombre nome naam nama имя नाम 名前 이름 الاسم
- account: iban 계좌 routing sortcode accountno accountnumber acctno bankaccount kontonummer 账号 口座
- account?: account acct acc bic swift ifsc konto cuenta conta compte счет
- refid?: ref reference utr
- id?: id identifier
- person: employee patient cardholder holder payee beneficiary tenantname landlord borrower applicant
    claimant candidate spouse father mother guardian nominee traveller traveler passenger guest
    paciente пациент 患者
- person?: person emp staff worker customer cust client student user contact payer
    recipient sender receiver tenant buyer doctor agent rep salesperson who mitarbeiter kunde
    empleado cliente usuario funcionario employe сотрудник клиент 客户 员工
