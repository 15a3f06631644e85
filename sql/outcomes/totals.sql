-- One row: what the derived outcomes of a snapshot add up to.
select
    count(*) filter (where churned is not null or not is_gone) as subscribers,
    count(churned) as known,
    count(*) filter (where churned) as churned,
    cast(coalesce(bit_xor(
        case when churned is not null or is_gone then md5_number_lower(concat(id, '/', churned, '/', is_gone)) end
    ), 0) as varchar) as fingerprint
from {{ derived | identifier }}
