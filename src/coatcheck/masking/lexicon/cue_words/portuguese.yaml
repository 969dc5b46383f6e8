groups:
  your: sua seu tua teu
went_out: |
  pagou, enviou, transferiu, sacou, gastou, levantaste, levantou, debitad*, enviada, pix enviado, comprou
  recebemos ~ pagamento, $your pagamento .. .. recebido, saiu, saíram, descontad*, cobrad*, foi pago|paga
  fatura .. paga
came_in: |
  recebeu, recebeste, recebido, recebida, creditad*, depositaste, estornad*, devolvid*, te|lhe enviou|mandou|pagou|transferiu, enviou|transferiu|pagou|depositou .. para|pra você|ti, mandou
  caiu, entrou
  entraram, caíram, chegou .. conta, depositad*, já está na $your conta
  te|lhe fez um|uma pix|transferência|ted, salário|pix|valor|dinheiro .. está disponível na
outgoing: pagamento, saque, levantamento
incoming: estorno, devolução, salário, um crédito
transfer: pix, ted de, transação, movimento
not_movement: no débito|crédito
done: aprovada, aprovado, efetuad*, efectuad*, sucesso, confirmado, concluíd*, realizad*
failed: |
  recusad*, negad*, não autorizad*|aprovad*|foi, falhou, tentativa de, cancelad*, bloquead*
  não realizad*|concluíd*|efetuad*
  não conseguimos, expirou
future: agendad*, serão, em análise|processamento, aguarda*, pendente
due: vencimento, lembrete, fatura .. fechou|fechada|disponível, em aberto|atraso, pague, vence, até o? dia
offer: desconto, promoção, aproveite, ganhe, pré aprovad*, simule, ^faça|use|contrate|parcele|indique|receba|peça
code: senha
aside: se não, caso não, não compartilhe|partilhe|reconhece, dúvidas, ligue, em caso
refund: estorn*, devolução, devolvid*
own: entre suas|as contas
card_bill: pagamento .. da $your? fatura .. cartão, recebemos .. pagamento .. fatura, fatura .. cartão .. paga
credit_card: cartão de crédito
card: cartão
to_owner: na|para $your conta
from_owner: da $your conta
business: prezado, prezada, $your conta|cartão|fatura|pedido, cartão, confirmado
personal: eu, meu, minha, oi, mano, mãe, kkk*, vc, mandei, paguei
greeting: prezado, prezada, caro, cara, ^olá
you: você, te, lhe, $your
remark: descrição, mensagem
owed: tens até
request: |
  responda sim|não, reconhece esta|essa, link de pagamento, solicitou, te cobrou
  ^confirme|autorize|aprove, precisa* de? confirma*|aprova*|autoriza*
recurring: parcela, mensalidade, assinatura
savings: |
  para $your? poupança, na|para|da $your? caixinha|cofrinho, guardou
  aplicação|resgate|aplicou|resgatou .. poupança|cdb|caixinha|cofrinho
top_up: adicionou|carregou|recarga .. carteira
earnings: rendimento*, rendeu, juros, salário
payment: pagamento
bill: boleto, fatura, mensalidade
handed: enviou, transferiu, pagou
acknowledged: recebemos
by_card: com|no|pelo $your? cartão
