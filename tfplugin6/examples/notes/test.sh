#!/usr/bin/env bash
# Usage: test.sh BINARY
set -euo pipefail
helpers=${TFPLUGIN6_TEST_HELPERS:-$(pkg-config --variable=testhelpers tfplugin6)}
# shellcheck source=tfplugin6/tests/cli.sh
. "$helpers"
use_provider notes "$1"

configure() {
  cat >main.tf <<END
provider "notes" { directory = "." }
resource "notes_note" "x" {
  name = "todo"
  text = "$1"
  ${2:-}
}
data "notes_note" "x" { name = notes_note.x.id }
output "seen" { value = "\${data.notes_note.x.text} \${coalesce(notes_note.x.revision, 0)}" }
END
}

configure first
run 0 apply -auto-approve
says 'seen = "first 1"'
[ "$(cat todo.txt)" = first ] || fail "the note was not written"

echo "Private state lasts from one run to the next, and a deprecated attribute warns."
configure second 'colour = "red"'
run 0 apply -auto-approve
says 'seen = "second 2"' "colour is deprecated. Notes have no colour."
run 0 plan -detailed-exitcode

echo "A read-only attribute is refused."
configure second 'revision = 7'
run 1 plan
says "revision is set by the provider"

echo "A change on disk is put right."
configure second
echo edited >todo.txt
run 0 apply -auto-approve
says 'seen = "second 3"'

echo "State of schema version 0 opens, with its attribute renamed."
sed -i -e 's/"schema_version": *1/"schema_version": 0/' -e 's/"text":/"body":/g' terraform.tfstate
run 0 plan -detailed-exitcode -refresh=false

echo "A file that is already there must be imported."
rm terraform.tfstate
run 1 apply -auto-approve
says "File exists"
run 0 import notes_note.x todo
run 0 apply -auto-approve
says "0 added, 0 changed, 0 destroyed"

run 0 destroy -auto-approve
[ ! -e todo.txt ] || fail "the note was not deleted"
