terraform import spot_vmcloudspace.example vms
