# Prints the names of the variables that may refuse or convert a value.
$guarded = Get-Variable -Scope Global | Where-Object { $_.Attributes.Count -gt 0 -or $_.Options -match 'Constant|ReadOnly' }
ConvertTo-Json @($guarded.Name)
