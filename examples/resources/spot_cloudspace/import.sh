terraform import spot_cloudspace.example prod
