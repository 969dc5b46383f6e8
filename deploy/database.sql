-- Runs once, when the volume is new. The gateway gets an ordinary role, not the superuser.
\set password `cat /run/secrets/database_password`
CREATE ROLE coatcheck LOGIN PASSWORD :'password';
CREATE DATABASE coatcheck OWNER coatcheck;
\connect coatcheck
CREATE EXTENSION vector;
