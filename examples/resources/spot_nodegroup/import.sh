terraform import spot_nodegroup.example prod/web

# Or take a spot or an on-demand pool over, by its name.
terraform import spot_nodegroup.example 0b7f3c2e-5d1a-4c8e-9f60-2a4d8e1b7c35
