# What a column holds, by the words of its heading. Accents, case and a plural's "s" do not matter.
# The first list that has one of the words decides, so "customer phone" is a phone.
# `plain` columns are like those under an unknown heading, and `file` ones hold file names.
# In a `place` column, a word is not taken for a person just because it looks like a name.
- secret: password passwd passcode pwd secret token apikey pin cvv cvc otp passwort kennwort
    contrasena senha пароль
- file: file filename filepath path attachment
- email: email mail correo courriel
- plain: percent percentage pct count qty quantity rating rank type status category method
    currency
- phone: phone telephone tel mobile cell fax whatsapp msisdn telefon telefono telefone celular
    handy телефон
- ip: ip
- address: address addr street postcode postal zip zipcode pincode adresse anschrift strasse plz
    direccion endereco indirizzo адрес
- id: dob birth birthday birthdate born geburtsdatum nacimiento nascimento naissance ssn sin nino
    passport aadhaar aadhar pan tin nif dni cpf cnpj licence license паспорт
- amount: per salary wage
- plain: date day month year time age hour week quarter datum fecha jahr alter edad idade дата
- balance: balance saldo kontostand solde остаток баланс
- amount: amount amt salary salarie wage pay paid payment bonus commission compensation ctc income
    earning revenue sale turnover profit loss price cost fee charge tax vat debit credit deposit
    withdrawal spend spent spending expense budget total subtotal net gross due owed debt loan rent
    premium allowance deduction pension refund worth gehalt lohn betrag preis kosten umsatz salaire
    montant prix salario sueldo importe monto precio valor preco stipendio importo зарплата оклад
    сумма цена वेतन राशि
- person: manager supervisor owner lead head member author assignee approver by
- place: city country state region town province stadt ort ciudad cidade ville город
- plain: product item department dept team
    project title role job plan course subject brand model column field table feature service
    description note comment
- card: card karte tarjeta cartao carte карта
- term: company employer vendor supplier merchant organisation organization firm business firma
    empresa entreprise username login handle
- person: name firstname lastname fullname surname forename nickname nom prenom vorname nachname
    nombre apellido nome sobrenome cognome naam nama имя фамилия фио नाम 姓名 氏名 الاسم
- account: account acct acc iban bic swift ifsc routing konto cuenta conta compte счет
- refid: ref reference utr
- id: id identifier
- person: person employee staff worker customer client patient student user holder
    contact payee payer beneficiary recipient sender receiver tenant
    landlord borrower applicant candidate spouse father mother guardian nominee
    doctor agent rep salesperson who mitarbeiter kunde empleado cliente funcionario employe
    сотрудник клиент
