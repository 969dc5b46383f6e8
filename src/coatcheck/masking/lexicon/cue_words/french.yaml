groups:
  your: votre ton
went_out: |
  débité, débitée, prélevé, prélevée, avez|été payé|payée, <amount> payé, retiré, envoyé, dépensé, réglé, réglée, acheté, avez transféré, reçu $your paiement|règlement
  avez rechargé|viré
  avons bien? reçu ~ paiement|règlement, $your paiement|règlement .. .. reçu|encaissé, avez versé|effectué .. paiement|achat|retrait, débités, prélevés, avez donné
came_in: |
  reçu, reçue, crédité, créditée, remboursé, remboursée, déposé, été versé, vous a envoyé|transféré|payé
  crédités, reçus, est arrivé*, vous a versé|viré|remboursé
  approvisionné*, virement|salaire|fonds .. .. est|sont disponible* sur
moved: transféré, avez versé, viré
outgoing: |
  paiement, achat, retrait, prélèvement, envoi, règlement, virement .. émis
  domiciliation, en faveur de
incoming: dépôt de|effectué|réussi, versement, salaire, remboursement, virement .. en $your faveur
transfer: virement, transfert
not_movement: carte de crédit|débit
done: |
  effectué, effectuée, réussi, réussie, succès, accepté, validé, exécuté
  exécutée, validée, acceptée, réalisé*
failed: |
  refusé*, échoué, échec, rejeté*, insuffisant*, annulé*, pas pu|abouti|été, tentative de
  impossible, non abouti*|autorisé*|effectué*
  opposition, n'avons pas, expiré*
future: |
  sera, seront, prévu, programmé, en attente|cours, interviendra, aura lieu, va être, à venir
  nécessite*, à valider|confirmer
request: |
  demande de paiement, vous demande, veuillez régler|payer
  demande de retrait|transfert, lien de paiement
  confirmez, validez, autorisez, pensez à
due: échéance, rappel, à régler|payer, impayé*, avant le <number>, devez, doit être
offer: |
  offre, profitez, gagnez, réduction, bénéficiez, gratuit*
  ^recevez|rechargez|envoyez|payez|souscrivez|obtenez|découvrez, jusqu'à
code: code de sécurité|confirmation|vérification|validation, $your code, code secret|confidentiel, mot de passe, saisissez
aside: si vous, ne communiquez|partagez, ne le communiquez|partagez, appelez, contactez
refund: rembours*
own: entre vos comptes, de|depuis $your .. .. sur|vers $your, virement interne, compte à compte
card: carte, cb
to_owner: sur|vers $your compte
from_owner: de|depuis $your compte
reference: référence
business: |
  cher|chère client|cliente, $your compte|carte|commande|colis|facture|rendez, solde, frais, veuillez
  vous avez, domiciliation, prélèvement, en faveur de, montant, commerçant
personal: je, j'ai, moi, toi, t'as, salut, coucou, stp, bisous, maman, mdr, peux, t'ai
greeting: bonjour, cher, chère
to_other: transfert|virement .. vers, transfert|virement .. au <phone>|<name>
you: vous, votre, vos
remark: motif, libellé
handover: livraison, livreur
recurring: prélèvement, mensualité, abonnement, cotisation
savings: sur|vers|de|depuis $your ~ épargne|livret|coffre|cagnotte
top_up: rechargé|rechargement|alimenté .. portefeuille
earnings: intérêts, salaire
payment: paiement, règlement
bill: facture, cotisation, contrat, abonnement
copula: est, reste
handed: envoyé, transféré, viré
credit_card: carte de crédit
acknowledged: avons bien? reçu
