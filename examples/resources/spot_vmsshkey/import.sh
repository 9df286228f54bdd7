terraform import spot_vmsshkey.example admin
