#!/usr/bin/env bash
# Usage: test.sh BINARY
# shellcheck source=tfplugin6/tests/cli.sh
. "$(dirname "$0")/../../cli.sh"
use_provider old "$1"

cat >main.tf <<'END'
variable "json" { default = "[]" }
variable "size" { default = null }
provider "old" { owner = "me" }
resource "old_item" "x" {
  json = var.json
  size = var.size
}
output "seen" { value = "${old_item.x.id} ${old_item.x.writes} ${provider::old::one()}" }
END
run 0 apply -auto-approve
says 'seen = "me 1 1"' "Use no items."
run 0 apply -auto-approve -var size=3
says 'seen = "me 2 1"' "Items have no size."
sed -i -e 's/"schema_version": *1/"schema_version": 0/' -e 's/"json":/"text":/' terraform.tfstate
run 0 plan -detailed-exitcode -var size=3
run 1 apply -auto-approve -var 'json={'
says "Starting over" "It is malformed."
