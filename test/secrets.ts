/** Built from pieces, so that no scanner takes this file for a leak. */
const RANDOM = "Zk3Qp9XvT7bLm2RwY8cHd5NsJ4uGa6Ef";
const KEY_LINE = `MIIE${RANDOM}${RANDOM}`.slice(0, 64);
const armour = (edge: string) => `-----${edge} RSA PRIVATE ${"KEY"}-----`;

/** A line that holds a secret, and the part of it that must never be kept. */
export const LEAKS: [kind: string, line: string, secret: string][] = [
  ["a bearer token", `curl -H "Authorization: Bearer ${RANDOM}" https://api`, RANDOM],
  ["a bearer token of letters only", "header Authorization: Bearer opensesame sent", "opensesame"],
  ["basic credentials", 'headers={"Authorization":["Basic YWRhOmxvdmVsYWNl"]}', "YWRhOmxvdmVsYWNl"],
  ["a JWT", `got ${"eyJ"}hbGciOiJSUzI1NiJ9.${RANDOM}.c2ln from the cache`, RANDOM],
  ["an OpenShift token", `login with sha256~${RANDOM} done`, RANDOM],
  ["a cloud key id", `using ${"AKIA"}QWERTYUIOPASDFGH for s3`, "QWERTYUIOPASDFGH"],
  ["a cloud secret", `aws_secret_access_key = ${RANDOM}`, RANDOM],
  ["a URL's password", "dialing postgres://ada:tr0ub4dor@db:5432/shop", "tr0ub4dor"],
  ["a signed URL", `GET https://store.test/a?sv=1&sig=${RANDOM}&se=2`, RANDOM],
  ["a password field", "connecting user=ada password=correcthorse db=shop", "correcthorse"],
  ["a quoted password with spaces", 'level=info msg=connecting password="correct horse" db=shop', "horse"],
  [
    "a password in escaped JSON",
    String.raw`body="{\"user\":\"ada\",\"password\":\"tr0ub4dor\"}"`,
    "tr0ub4dor",
  ],
  ["a password at the end of a sentence", "the admin password: correcthorse", "correcthorse"],
  ["a password in a struct dump", "config {User:ada Password:correcthorse Port:1}", "correcthorse"],
  ["a password flag", "running mysql --password tr0ub4dor --host db", "tr0ub4dor"],
  ["an environment variable", "env DB_PASS=tr0ub4dor HOME=/root", "tr0ub4dor"],
  ["a variable in a pod spec", '{"name":"API_TOKEN","value":"tr0ub4dor"}', "tr0ub4dor"],
  ["a variable in a YAML dump", "spec:\n  - name: API_TOKEN\n    value: tr0ub4dor", "tr0ub4dor"],
  ["a client secret", "oauth client_secret=correcthorse", "correcthorse"],
  ["a pull secret", '{"auths":{"quay.io":{"auth":"YWRhOnRyMHViNGRvcg=="}}}', "YWRhOnRyMHViNGRvcg"],
  [
    "a private key on one line",
    `key="${armour("BEGIN")}\\n${KEY_LINE}\\nc2hvcnQ=\\n${armour("END")}"`,
    "c2hvcnQ",
  ],
  [
    "a private key over many lines",
    `${armour("BEGIN")}\n${KEY_LINE}\n1234/5c2hvcnQ=\n${armour("END")}`,
    "c2hvcnQ",
  ],
  [
    "a private key with a header on each line",
    [armour("BEGIN"), KEY_LINE, "c2hvcnQ=", armour("END")].map((line) => `INFO ${line}`).join("\n"),
    "c2hvcnQ",
  ],
  ["a URL's password with a slash", "dialing amqp://ada:tr0u/b4dor@mq:5672/shop", "b4dor"],
  ["a password in a MySQL address", "dialing ada:tr0ub4dor@tcp(db:3306)/shop", "tr0ub4dor"],
  ["a password given to curl", "+ curl -s -u ada:tr0ub4dor https://api", "tr0ub4dor"],
  ["a password in SQL", "statement: CREATE USER ada WITH PASSWORD 'correct horse'", "horse"],
  ["a password in XML", "sent <login><password>correcthorse</password></login>", "correcthorse"],
  ["a password in an aligned listing", "admin_password    = correcthorse", "correcthorse"],
  ["a password in a Ruby hash", 'Parameters: {"password"=>"correcthorse"}', "correcthorse"],
  ["a password in a form", 'form={"password":["correcthorse"]}', "correcthorse"],
  ["a password in a YAML block", "config:\n  password: |\n    correcthorse\n  user: ada", "correcthorse"],
  ["a password in colour", "\x1b[36mpassword\x1b[0m=correcthorse", "correcthorse"],
  ["an Azure connection string", `AccountName=shop;AccountKey=${RANDOM}==;EndpointSuffix=core`, RANDOM],
  ["a payment key", `using ${"sk_"}live_${RANDOM} for billing`, RANDOM],
  ["key material with no armour", `loaded ${KEY_LINE} from disk`, RANDOM],
];
