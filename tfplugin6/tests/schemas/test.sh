#!/usr/bin/env bash
# Usage: test.sh BINARY
set -euo pipefail
# shellcheck source=tfplugin6/tests/cli.sh
. "$TFPLUGIN6_TEST_HELPERS"
use_provider schemas "$1"

# Usage: things FIRST-RULE [MORE-RULES]. Each kind of nesting gets a resource with those rules.
things() {
  cat >main.tf <<END
resource "terraform_data" "late" { input = { name = "Late", zone = "z" } }
locals {
  first = $1
  rules = [local.first, ${2:-}]
}
resource "schemas_thing" "single" { single = local.first }
resource "schemas_thing" "list" { list = local.rules }
resource "schemas_thing" "set" { set = local.rules }
resource "schemas_thing" "map" { map = { for at, rule in local.rules : at => rule } }
output "seen" {
  value = join(" ", [
    for rule in concat([schemas_thing.single.single], schemas_thing.list.list, tolist(schemas_thing.set.set), values(schemas_thing.map.map)) :
    "\${rule.name}:\${rule.port}:\${rule.uid}"
  ])
}
END
}

converge() {
  run 0 apply -auto-approve
  says "$@"
  run 0 plan -detailed-exitcode
}

echo "Nested defaults and computed members, and names that the API respells."
things '{ name = "Web" }' '{ name = "Db" }'
converge 'Web:80:made Web:80:made Db:80:made Db:80:made Web:80:made Web:80:made Db:80:made'
things '{ name = "WEB", port = 80 }' '{ name = "db" }'
run 0 plan -detailed-exitcode

echo "An update keeps a stable member, but for a set's changed item, which is a new one."
things '{ name = "Web", port = 81 }' '{ name = "Db" }'
run 2 plan -detailed-exitcode
[ "$(grep -c 'uid .*(known after apply)' output)" -eq 1 ] || fail "one uid should be unknown"
converge "0 added, 4 changed, 0 destroyed"
things '{ name = "Web" }' '{ name = "Db" }, { name = "New" }'
converge "0 added, 4 changed, 0 destroyed" 'seen = "Web:80:made' "New:80:made"

echo "A member replaces when it changes or is added, and not when its object is removed."
things '{ name = "Web", zone = "a" }' '{ name = "Db" }'
converge "4 added, 0 changed, 4 destroyed"
things '{ name = "Web", zone = "a" }' '{ name = "Db" }, { name = "New", zone = "b" }'
converge "3 added, 0 changed, 3 destroyed"
things '{ name = "Web", zone = "a", port = 82 }'
converge "0 added, 4 changed, 0 destroyed"
things terraform_data.late.output
run 0 apply -auto-approve -replace=terraform_data.late
says "5 added, 0 changed, 5 destroyed" "Late:80:made"

echo "Collections of collections, a default of 1.0, and a destroy that leaves the state set."
cat >main.tf <<END
resource "schemas_thing" "x" {
  name   = "Web"
  words  = { a = ["b", "c"], d = [] }
  shapes = [[{ x = 1 }, { x = 2 }], []]
}
output "seen" { value = jsonencode([for name in ["name", "weight", "words", "shapes"] : schemas_thing.x[name]]) }
END
converge '[\"Web\",1,{\"a\":[\"b\",\"c\"],\"d\":[]},[[{\"x\":1},{\"x\":2}],[]]]' "5 destroyed"
sed -i -e 's/"c"/"c", "e"/' -e 's/x = 2/x = 2.5/' main.tf
run 1 validate
says 'words["a"] has a length of 3. It must have one of at most 2' "x in shapes[0] is 2.5"
rm terraform.tfstate

# Usage: forms ARGUMENTS... Each is a data source's, with ; between them.
forms() {
  local at=0 arguments
  for arguments in "$@"; do
    printf 'data "schemas_form" "x%d" {\n%s\n}\n' $((at++)) "${arguments//;/$'\n'}"
  done >main.tf
}

echo "Validators let by what is right or unknown, and defaults reach data sources and the provider."
forms 'a = "";share = 0;copies = 1e3;step = 0.5;code = "ééé";rules = [{}]' \
  'a = terraform_data.late.output;b = "";c = "";step = 1'
cat >>main.tf <<END
resource "terraform_data" "late" { input = null }
locals { x = data.schemas_form.x0 }
output "seen" { value = "\${local.x.greeting} \${local.x.from_provider} \${local.x.rules[0].port}" }
output "count" { value = provider::schemas::count("s", ["1s", "2s"]) }
END
run 0 apply -auto-approve
says 'seen = "hello default 80"' "count = 2"

forms 'a = "";share = 1.01;copies = 1.5;step = 2;code = "é";pin = 31337' 'a = "";b = ""' 'c = ""' \
  'b = "";rules = [{ host = "h", port = 1 }]'
run 1 validate
says "share is 1.01. It must be a number from 0 to 1." "a whole number of at least 1." \
  "one of: 0.50, 1.0." "code has a length of 1. It must have one from 2 to 3." "pin is sensitive" \
  "Set at least one of: c, a." "Set port or host, not both."
[ "$(grep -c 'Set exactly one of: a, b' output)" -eq 2 ] || fail "two forms should lack just one of a and b"

cat >main.tf <<END
output "a" { value = provider::schemas::count("h", []) }
output "b" { value = provider::schemas::count("s", ["soon"]) }
END
run 1 plan
says 'for "unit" parameter: Invalid value: unit is "h"' 'for "spans" parameter: Invalid duration: spans[0]'

echo "A crash shows its frames, or a sanitizer's report."
rm terraform.tfstate
# OpenTofu 1.11 shows no provider's crash outside its log.
[[ $cli != *tofu ]] || cli_log=error
for crash in abort overflow; do
  forms "a = \"\";crash = \"$crash\""
  run 1 plan
  if [ $crash = overflow ] && grep -qa __asan_init bin/*; then
    says "AddressSanitizer: stack-overflow" use_up_stack
  else
    says "the provider crashed" "The program is loaded at"
    [ "$(grep -c '\[0x[0-9a-f]*\]$' output)" -gt 3 ] || fail "the frames are missing"
  fi
done
