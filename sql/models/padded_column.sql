{# One value: the exported query's column of this name, whatever spaces surround it. #}
(select columns({{ pattern | literal }}) from (select scored.*))
