# Example routing rules, for an agency that advises students. Name the file in the `routing` setting.
# The first rule that matches decides. A doc_type or an audience that a request gives always wins.
# Leave `audience` out of a rule to search all audiences, or to import a file for all of them.

# For a question or a file that no rule matches, so that no search covers every type.
default:
  doc_type: b2c_study
  audience: student

# Words and phrases match in any case and inflection: "refund" matches "Refunds".
questions:
  - words: [CSCA, CSC, Chinese Government Scholarship]
    doc_type: csca
  - words: [partner, partnership, commission, reporting, legal, privacy, complaint]
    doc_type: b2b_partner
    audience: partner
  - words: [chairman, Maruf, contact]
    doc_type: people_contact
  - words: [service charge, refund, hidden fee, payment]
    doc_type: service_policy

# Patterns match a file's name, or its path within the folder or archive, in any case.
files:
  - names: ["*csca*"]
    doc_type: csca
  - names: ["*b2b*", "*partner*"]
    doc_type: b2b_partner
    audience: partner
  - names: ["*people*", "*contact*"]
    doc_type: people_contact
  - names: ["*service*", "*policy*", "*refund*"]
    doc_type: service_policy
