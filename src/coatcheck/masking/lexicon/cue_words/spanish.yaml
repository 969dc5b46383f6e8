groups:
  your: tu su
  account: cuenta cta tarjeta
went_out: |
  pagaste, compraste, retiraste, enviaste, transferiste, gastaste, sacaste, recargaste, has|ha pagado|enviado|retirado|gastado|comprado
  pagado, cargado, cobrado, debitado, descontado, retirado, enviado, debitamos, cobramos, se cargó|debitó|cobró|descontó
  recibimos $your pago, recibido $your pago, $your pago .. .. recibido
  pasaste, pagó .. con $your, giraste, abonaste, donaste, se pagó|retiró|envió|transfirió, debitaron, descontamos, descontaron
  consumiste, extrajiste, mandaste, cancelaste <amount>, yapeaste, plineaste, depositaste .. a <name>, hiciste|realizaste un|una compra|pago|retiro|envío|giro
  recibimos|recibido el pago, gracias por $your pago|compra, salieron|salió de $your, cargamos, te|le cobraron
came_in: |
  recibiste, recibió, recibido, recibida, abonado, acreditado, acreditamos, abonamos, depositado, depositaron, ingresado, consignaron, devuelto, reembolsado
  te|le envió|enviaron|transfirió|transfirieron|pagó|depositó|llegó|llegaron, te|le ha|han enviado|transferido|pagado, se abonó|acreditó|depositó
  te|le pasó|pasaron|mandó|mandaron|consignó|abonó|abonaron|devolvimos|devolvieron|giró|giraron, has|ha cobrado, entraron, ingresó
  te|le yape*|pline*|transfi*|deposit*|acredit*|reintegr*, ya está|están en $your $account, cobraste, acreditaron, llegó|llegaron a $your
  sueldo|nómina|transferencia|dinero .. ya? está disponible en
moved: transferido
outgoing: |
  compra, pago, retiro, retirada, cargo de|por|a|en, consumo, débito, cobro, envío, reintegro, adeudo, recibo domiciliado
  giro en|por cajero, extracción, avance en? efectivo, disposición, domiciliación
incoming: |
  abono, depósito, ingreso, nómina, consignación, devolución, reembolso, reverso, recepción, pago de nómina
  sueldo, acreditación, remesa
transfer: transferencia, transacción, operación, movimiento, bizum, spei
not_movement: de débito|crédito, fecha|límite de pago, pago mínimo
done: exitosa, exitoso, exitosamente, éxito, realizada, realizado, aprobada, aprobado, autorizada, realizaste
failed: |
  rechazad*, denegad*, declinad*, fallid*, insuficiente*, no fue|pudo|pudimos, no se pudo|realizó|ha, cancelad*
  intento de, intentó
  no aprobad*|autorizad*|exitos*|realizad*|procesad*, no alcanza, bloquead*
  no logramos|podemos, expiró, caducad*, problema con
future: |
  será, serán, se cargará|cobrará|debitará|realizará, programad*, cobraremos
  en proceso|trámite, vamos a, próximo cobro|cargo|débito, se aplicará|hará|renovará
  en revisión|verificación|espera, requiere|necesita ~ confirmación|autorización|aprobación
request: |
  solicita, solicitud, te pide, pidiendo, te pidió|solicitó, aceptar o rechazar, responde sí|no, fuiste tú
  link|enlace|liga de pago
  ^confirma|autoriza|aprueba|valida, necesitamos ~ confirm*|valid*|verific*
due: |
  vence, vencimiento, vencid*, recuerda, recordamos, recordatorio, fecha límite, pago mínimo, pendiente
  antes del <number>, debe|debes, paga hasta|antes
  lista para pagar
  por vencer|pagar
offer: |
  oferta, descuento, promoción, aprovecha, gana, obtén, preaprobad*, gratis, sin intereses
  ^llévate|transfiere|consigue|trae|recibe|disfruta|pide|usa|activa|participa|contrata|difiere|invita|aprovecha, aplica|aplican tyc|términos|condiciones, baja publi*
code: código, clave dinámica|temporal, clave de seguridad|acceso|firma, $your clave
aside: si no, no compartas|comparta, no lo|la compartas|comparta, dudas, inquietudes, llama, llame
not_status: código de autorización|operación
refund: devolución, reembols*, reverso, devuelto
own: entre tus|sus cuentas, cuentas propias, de|desde $your $account .. .. a $your $account
card_bill: pago|abono|pagaste .. a|de $your tarjeta, pago de? tarjeta de crédito, pago tdc
credit_card: tarjeta de crédito, tdc, cupo|crédito disponible
card: tarjeta
at_shop: compra, compraste
to_owner: a|en $your cuenta|cta
from_owner: de|desde $your $account, con $your? tarjeta, desde $account
reference: referencia, folio, rastreo
business: |
  estimado, estimada, cliente, $your $account|pedido|cita|factura|paquete, saldo, informa, referencia
  nro|número|cod|código de? operación, tarjeta de? crédito|débito, con $your visa|mastercard|tarjeta
personal: yo, oye, hola, jaja*, mamá, mami, tío, amor, te debo|mandé|pasé|pagué|quiero, puedes, puedas, porfa
greeting: hola, estimado, estimada
same_sum: el monto|importe|dinero
you: tu, tus, te, su, le, usted
remark: concepto, motivo, mensaje, descripción
handover: entrega, repartidor
party: en
recurring: cuota, mensualidad, suscripción, factura
to_other: transferencia|envío|bizum .. a <name>|<phone>
savings: a|en|de|desde $your ~ bolsillo|cajita|apartado|hucha|alcancía|colchón|meta, plazo fijo
top_up: recargaste|cargaste|ingresaste|agregaste .. $your billetera|monedero
earnings: interés, intereses, rendimiento*, nómina, sueldo
payment: pago
bill: factura, póliza, préstamo, recibo de
copula: está, están, sigue, quedó
handed: transferido, enviado
acknowledged: recibimos, hemos recibido, aplicamos, gracias por $your pago
by_card: con $your? tarjeta
available: disponible, disponível
