-- One row for each subscriber of each snapshot, with the attributes of all the tables.
select
{% for table in tables %}
    {{ table | identifier }}.* {{ "exclude (snapshot, month, id, label)" if not loop.first }},
{% endfor %}
from {{ tables[0] | identifier }}
{% for table in tables[1:] %}
inner join {{ table | identifier }} using (snapshot, id)
{% endfor %}
